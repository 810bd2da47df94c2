use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use gridlock_kernel::text::printable;

use super::score::Scoring;
use super::{Ending, Exit};
use crate::cases::copies::Copies;
use crate::contest::facts::About;
use crate::contest::ranking::Ranking;
use crate::contest::tally;
use crate::flags::runs::EntryFlags;
use crate::hashes::{Algorithm, Hash};
use crate::report::Block;
use crate::report::export::{Format, export, plain};
use crate::run::entry::{Entry, Folder};
use crate::run::secrets::Secrets;
use crate::seal::audit::{Audit, Findings};
use crate::seal::manifest::is_a_manifest;
use crate::system::files;
use crate::system::output::Output;
use crate::system::streams::{note, print};

/// Check hidden cases against their published hashes, then score and rank solvers on them
///
/// Entries are confined: they cannot read the cases' folder, write outside $TMPDIR or open a socket. `--runs 0` checks the hashes alone.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridlock check vault.txt --md5 3c1007ebd4ea7f0a2a1f0254af204eed\n  gridlock check hidden --manifest published/SHA256SUMS --solver ./first --solver 'python3 second.py {case}'\n  gridlock check hidden --manifest published/SHA256SUMS --entries entries.toml --output result.json"
)]
pub struct Check {
    /// A case with its hash; or, with none, a sealed folder or its manifest
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The published MD5 of the file's exact bytes
    #[arg(long, value_name = "HEX", value_parser = |hex: &str| Algorithm::Md5.parse(hex))]
    md5: Option<Hash>,
    /// The published SHA-256 of the file's exact bytes
    #[arg(long, value_name = "HEX", value_parser = |hex: &str| Algorithm::Sha256.parse(hex))]
    sha256: Option<Hash>,
    /// The published manifest for the folder or file [default: the folder's own]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["md5", "sha256"])]
    manifest: Option<PathBuf>,
    #[command(flatten)]
    scoring: Scoring,
    #[command(flatten)]
    contest: EntryFlags,
    /// Also write the result to this file as JSON, for `gridlock verify`
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Check {
    pub fn run(self) -> Ending {
        let mut entries = self.entries()?;
        let hashes = self.md5.iter().chain(&self.sha256).cloned().collect();
        let audit = Audit::new(&self.file, hashes, self.manifest.as_deref())?;
        let case_files = Vec::from_iter(audit.listed.keys().chain(&audit.unlisted).cloned());
        let output = self.output(&case_files, &entries)?;
        let Findings { cases, listing } = audit.examine()?;
        ensure!(cases.len() + listing.missing() > 0, "the files match, but none of them is a case");
        Copies::note_kept(cases.iter().map(|named| (&*named.name, &named.case)));

        entries.retain(|_| !cases.is_empty() && self.scoring.run.runs != Some(0));
        self.give_rights(&mut entries)?;
        let abouts = entries.iter().map(About::of).collect::<Result<_>>()?;
        let secrets = case_files.into_iter().chain([audit.folder]).chain(self.output.clone());
        let mut stopwatch = self.scoring.run.stopwatch(&entries, Secrets(secrets.collect()))?;
        let contest =
            tally::hold(&mut stopwatch, abouts, &cases, self.scoring.conditions(), listing)?;
        // The entries' copies are removed first, as a full disk may then have room for the result.
        let logged = stopwatch.finish();

        let ranking = Ranking::of(&contest);
        for entry in &ranking.ranking {
            if let Some(first) = entry.failures.first() {
                let who = printable(&format!("{} failed on {}", entry.about.solver, first.case));
                note(format!("gridlock: {who}: {}", first.failure));
            }
        }
        let written = output.iter().try_for_each(|file| file.write(export(&ranking, Format::Json)));
        if contest.cut_short {
            written?;
            let kept =
                |path: &PathBuf| format!("; the finished rounds are in {}", files::name(path));
            bail!("interrupted{}", self.output.as_ref().map(kept).unwrap_or_default());
        }

        let format = self.scoring.export.format();
        if format != Format::Table {
            note(plain(&[Block::Lines(ranking.files())]).trim_end());
        }
        // A finished contest is printed even if its files could not be written.
        print(export(&ranking, format))?;
        written.and(logged)?;
        let is_sound = ranking.matches && ranking.ranking.iter().all(|entry| entry.rank.is_some());
        Ok(if is_sound { Exit::Answered } else { Exit::SaidNo })
    }

    /// The entries of the file and of the flags. If there are none, the one entry is our own solver.
    fn entries(&self) -> Result<Vec<Entry>> {
        let (solvers, overhead) = (&self.scoring.run.solvers, self.scoring.judge.overhead);
        let mut entries = self.contest.read(solvers, overhead)?;
        if entries.is_empty() || !solvers.is_empty() {
            solvers.add_to(&mut entries, overhead)?;
        }
        for entry in entries.iter_mut().filter(|entry| matches!(entry.folder, Folder::Working)) {
            entry.is_trusted = false;
        }
        Ok(entries)
    }

    /// Our own solver also runs on a system that cannot confine it.
    fn give_rights(&self, entries: &mut [Entry]) -> Result<()> {
        let is_only_ours = self.contest.entries.is_none() && self.scoring.run.solvers.is_empty();
        match self.contest.give_rights(entries) {
            Err(_) if is_only_ours => entries.iter_mut().for_each(|entry| entry.is_trusted = true),
            given => given?,
        }
        Ok(())
    }

    fn output(&self, case_files: &[PathBuf], entries: &[Entry]) -> Result<Option<Output>> {
        if let Some(path) = self.output.as_ref().filter(|path| is_a_manifest(path)) {
            bail!("cannot write {}: it is a manifest; name another file", files::name(path));
        }
        let programs = Vec::from_iter(entries.iter().flat_map(Entry::inputs));
        let inputs = case_files.iter().chain(&programs).chain(&self.contest.entries);
        Output::beside_stdout(self.output.as_deref(), inputs)
    }
}
