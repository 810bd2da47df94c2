//! A page in a browser, by WebDriver. `BROWSER` is `chromium` (the default), `firefox` or `webkit`.
//!
//! The page lies in a frame, since only a frame can be as small as a phone in every browser.

use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use base64::prelude::*;
use serde_json::{Value, json};

pub struct Page {
    driver: Child,
    session: String,
    folder: tempfile::TempDir,
}

fn post(address: &str, body: &Value) -> Result<Value, ureq::Error> {
    let request = ureq::post(address).config().proxy(None).http_status_as_error(false).build();
    Ok(request.send_json(body)?.body_mut().read_json::<Value>()?["value"].take())
}

/// Waits for something that must come, however slow the machine.
fn wait_for<T>(mut look: impl FnMut() -> Option<T>) -> Option<T> {
    (0..1500).find_map(|_| {
        look().or_else(|| {
            std::thread::sleep(Duration::from_millis(20));
            None
        })
    })
}

impl Page {
    /// Runs a script in a scratch folder with `case.txt`, and opens the `page.html` that it makes.
    pub fn new(script: &str) -> Self {
        let free_port = || TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let (port, mut driver, options) = match env!("BROWSER") {
            "firefox" => (
                free_port(),
                Command::new("geckodriver"),
                json!({ "moz:firefoxOptions": { "args": ["-headless"] } }),
            ),
            "webkit" => (free_port(), Command::new("WebKitWebDriver"), json!({})),
            // Chromium refuses to run as root with its sandbox.
            _ => (
                free_port(),
                Command::new("chromedriver"),
                json!({ "goog:chromeOptions": { "args": ["--headless", "--no-sandbox", "--disable-quic"] } }),
            ),
        };
        let driver =
            driver.arg(format!("--port={port}")).stdout(Stdio::null()).stderr(Stdio::null());
        let (driver, folder) = (
            driver.spawn().expect("the browser's driver is on PATH"),
            tempfile::tempdir().unwrap(),
        );
        let mut page = Self { driver, session: format!("http://127.0.0.1:{port}/session"), folder };
        let opened = wait_for(|| {
            post(&page.session, &json!({ "capabilities": { "alwaysMatch": options } })).ok()
        })
        .unwrap();
        page.session +=
            &format!("/{}", opened["sessionId"].as_str().unwrap_or_else(|| panic!("{opened}")));
        page.run(&format!(
            "echo '<body style=margin:0><iframe src=page.html style=border:0></iframe>' > frame.html
             gridlock gen --seed 1 > case.txt\n{script}"
        ));
        page.send("window/rect", json!({ "width": 1300, "height": 1100 }));
        page.send(
            "url",
            json!({ "url": format!("file://{}/frame.html", page.folder.path().display()) }),
        );
        page.resize(1200, 800);
        page
    }

    /// Opens a page from disk in the whole window, with this text after its `#`.
    pub fn visit(&self, path: &str, fragment: &str) {
        for url in ["about:blank".to_owned(), format!("file://{path}{fragment}")] {
            self.send("url", json!({ "url": url }));
        }
    }

    /// Gives a file of the scratch folder to an `input` that takes files.
    pub fn upload(&self, input: &str, name: &str) {
        let element = self.evaluate(input);
        let id = element.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.send(&format!("element/{id}/value"), json!({ "text": self.folder.path().join(name) }));
    }

    pub fn run(&self, script: &str) -> String {
        let path = format!(
            "{}/../../target/release:{}",
            env!("CARGO_MANIFEST_DIR"),
            std::env::var("PATH").unwrap()
        );
        let output = Command::new("bash")
            .args(["-ec", script])
            .env("PATH", path)
            .current_dir(&self.folder)
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn send(&self, command: &str, body: Value) -> Value {
        let answer = post(&format!("{}/{command}", self.session), &body).unwrap();
        assert!(answer.get("error").is_none(), "{command}: {answer}");
        answer
    }

    pub fn tell_chromium(&self, command: &str, parameters: Value) -> Value {
        self.send("goog/cdp/execute", json!({ "cmd": command, "params": parameters }))
    }

    pub fn resize(&self, width: u32, height: u32) {
        self.send("frame", json!({ "id": null }));
        self.ask(&format!("Object.assign(document.querySelector('iframe'), {{ width: {width}, height: {height} }}).focus()"));
        self.send("frame", json!({ "id": 0 }));
        self.expect("[innerWidth, innerHeight]", &format!("{width},{height}"));
        self.ask("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
    }

    /// The value of an expression among the page's own names.
    fn evaluate(&self, script: &str) -> Value {
        // The page allows inline scripts, and no `eval`.
        let run = "const element = document.createElement('script');
            element.textContent = `window.answer = undefined; window.answer = (${arguments[0]})`;
            document.head.appendChild(element).remove();
            return window.answer";
        let body = json!({ "script": run, "args": [script] });
        post(&format!("{}/execute/sync", self.session), &body).unwrap()
    }

    pub fn ask(&self, script: &str) -> String {
        let answer = self.evaluate(&format!("Promise.resolve({script}).then(String)"));
        answer.as_str().map_or_else(|| answer.to_string(), str::to_owned)
    }

    pub fn expect(&self, script: &str, answer: &str) {
        wait_for(|| (self.ask(script) == answer).then_some(()));
        assert_eq!(self.ask(script), answer, "{script}");
    }

    /// Presses the mouse in the middle of an element, and keeps it down.
    pub fn hold(&self, element: &str) {
        self.point(vec![self.move_to(element, 0), json!({ "type": "pointerDown", "button": 0 })]);
    }

    /// Presses the mouse in the middle of an element, moves it `by` pixels to the right, and lets go.
    pub fn drag(&self, element: &str, by: i32) {
        let button = |kind| json!({ "type": kind, "button": 0 });
        let mut actions = vec![self.move_to(element, 0), button("pointerDown")];
        actions.extend((by != 0).then(|| self.move_to(element, by)));
        actions.push(button("pointerUp"));
        self.point(actions);
    }

    fn move_to(&self, element: &str, across: i32) -> Value {
        json!({ "type": "pointerMove", "origin": self.evaluate(element), "x": across, "y": -2 })
    }

    fn point(&self, actions: Vec<Value>) {
        self.send(
            "actions",
            json!({ "actions": [{ "type": "pointer", "id": "mouse", "actions": actions }] }),
        );
    }

    /// Puts a finger down at a point, and draws it across and down. Only Chromium can.
    pub fn swipe(&self, [x, y]: [i32; 2], [across, down]: [i32; 2]) {
        let touch = |kind: &str, points: Value| {
            self.tell_chromium(
                "Input.dispatchTouchEvent",
                json!({ "type": kind, "touchPoints": points }),
            )
        };
        for part in 0..=10 {
            let point = json!([{ "x": x + across * part / 10, "y": y + down * part / 10 }]);
            touch(if part == 0 { "touchStart" } else { "touchMove" }, point);
        }
        // A finger that rests before it leaves does not fling the page.
        std::thread::sleep(Duration::from_millis(200));
        touch("touchEnd", json!([]));
    }

    pub fn click(&self, element: &str) {
        self.drag(element, 0);
    }

    pub fn press(&self, key: char) {
        let actions = ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key }));
        self.send(
            "actions",
            json!({ "actions": [{ "type": "key", "id": "keys", "actions": actions }] }),
        );
    }

    /// If `SCREENSHOTS` names a folder, the picture is saved there too.
    pub fn screenshot(&self, name: &str) -> Vec<u8> {
        let request =
            ureq::get(format!("{}/screenshot", self.session)).config().proxy(None).build();
        let answer: Value = request.call().unwrap().body_mut().read_json().unwrap();
        let picture = BASE64_STANDARD.decode(answer["value"].as_str().unwrap()).unwrap();
        if let Some(folder) = std::env::var_os("SCREENSHOTS") {
            std::fs::write(PathBuf::from(folder).join(format!("{name}.png")), &picture).unwrap();
        }
        picture
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        let _ = ureq::delete(&self.session).config().proxy(None).build().call();
        let _ = self.driver.kill().and_then(|()| self.driver.wait());
    }
}
