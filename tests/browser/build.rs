//! Tells the tests which browser `BROWSER` names, so that those which need Chromium are skipped by name.

fn main() {
    let named = std::env::var("BROWSER").ok().filter(|name| name == "firefox" || name == "webkit");
    println!("cargo::rerun-if-env-changed=BROWSER");
    println!("cargo::rustc-check-cfg=cfg(chromium)");
    if named.is_none() {
        println!("cargo::rustc-cfg=chromium");
    }
    println!("cargo::rustc-env=BROWSER={}", named.as_deref().unwrap_or("chromium"));
}
