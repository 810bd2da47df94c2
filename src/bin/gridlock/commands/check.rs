use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use gridlock_kernel::text::printable;

use super::score::Scoring;
use super::{Ending, Exit};
use crate::report::ranking::Ranking;
use crate::report::table::Format;
use crate::run::confine::Confinement;
use crate::run::solver::Solver;
use crate::seal::audit::{Audit, Findings};
use crate::seal::hashes::{Algorithm, Hash};
use crate::seal::manifest::is_a_manifest;
use crate::system::files;
use crate::system::output::Output;
use crate::system::streams::{note, print};

/// Check hidden cases against their published hashes, then score and rank solvers on them
///
/// Entries are confined: they cannot read the cases' folder, write outside $TMPDIR or open a socket. `--runs 0` checks the hashes alone.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridlock check vault.txt --md5 3c1007ebd4ea7f0a2a1f0254af204eed\n  gridlock check hidden --manifest published/SHA256SUMS --solver ./first --solver 'python3 second.py {case}'"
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
    /// Let the entries read this file or folder too
    #[arg(long, value_name = "PATH", value_parser = |path: &str| std::fs::canonicalize(path))]
    allow: Vec<PathBuf>,
    /// Run the entries with all of your rights, unconfined
    #[arg(long)]
    trust: bool,
    /// Also write the result to this file as JSON, for `gridlock verify`
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Check {
    pub fn run(self) -> Ending {
        let mut solvers = self.scoring.run.solvers.named(self.scoring.judge.overhead)?;
        let hashes = self.md5.iter().chain(&self.sha256).cloned().collect();
        let audit = Audit::new(&self.file, hashes, self.manifest.as_deref())?;
        let output = self.output(&audit, &solvers)?;
        let Findings { cases, hashes, missing, mut lines } = audit.examine()?;
        ensure!(cases.len() + missing > 0, "the files match, but none of them is a case");
        solvers.retain(|_| !cases.is_empty() && self.scoring.run.runs != Some(0));

        let ranking = Ranking {
            matches: missing == 0,
            cases_missing: missing,
            hashes,
            manifest_sha256: audit.manifests.values().cloned().collect(),
            manifest_is_own: !audit.manifests.is_empty() && self.manifest.is_none(),
            ..self.scoring.rank(&solvers, &cases, self.confinement(&audit, &solvers)?)?
        };
        if let [entry] = &ranking.ranking[..] {
            for case in &entry.cases {
                lines[&case.name] += &format!("; {}", case.in_words(ranking.clock()));
            }
            for failure in &entry.failures {
                let verdict = failure.detail.split(':').next().unwrap_or_default();
                lines[&failure.case] += &format!(", but the solver failed: {verdict}");
            }
        }
        for entry in &ranking.ranking {
            if let Some(first) = entry.failures.first() {
                note(printable(&format!(
                    "gridlock: {} failed on {}: {}",
                    entry.solver, first.case, first.detail
                )));
            }
        }
        output.iter().try_for_each(|output| output.write(ranking.export(Format::Json)))?;
        self.show(lines.values().map(|line| format!("{line}\n")).collect(), &ranking)?;
        let is_sound = ranking.matches && ranking.ranking.iter().all(|entry| entry.rank.is_some());
        Ok(if is_sound { Exit::Answered } else { Exit::SaidNo })
    }

    fn output(&self, audit: &Audit, solvers: &[Solver]) -> Result<Option<Output>> {
        if let Some(path) = self.output.as_ref().filter(|path| is_a_manifest(path)) {
            anyhow::bail!(
                "cannot write {}: it is a manifest; name another file",
                files::name(path)
            );
        }
        let programs = Vec::from_iter(solvers.iter().flat_map(Solver::paths));
        let inputs = audit.listed.keys().chain(&audit.unlisted).chain(&programs);
        Output::beside_stdout(self.output.as_deref(), inputs)
    }

    /// Our own solver, which runs when none is named, needs none.
    fn confinement(&self, audit: &Audit, solvers: &[Solver]) -> Result<Option<Confinement>> {
        if self.trust || solvers.is_empty() {
            return Ok(None);
        }
        let hidden =
            Vec::from_iter(audit.listed.keys().chain(&audit.unlisted).chain(&self.output).cloned());
        match Confinement::new(solvers, &self.allow, &audit.folder, &hidden) {
            Err(_) if self.scoring.run.solvers.is_empty() => Ok(None),
            made => made.map(Some).context(
                "this system cannot confine the entries; --trust runs them with your rights",
            ),
        }
    }

    /// With any format but `table`, the files' report goes to standard error.
    fn show(&self, mut report: String, ranking: &Ranking) -> Result<()> {
        let (format, entries) = (self.scoring.export.format(), &ranking.ranking);
        let (has_manifest, listed) =
            (!ranking.manifest_sha256.is_empty(), ranking.cases + ranking.cases_missing);
        if has_manifest {
            let gap = if ranking.matches { "" } else { "; the set is incomplete" };
            report += &format!("{} of {listed} cases match{gap}\n", ranking.cases);
        }
        if format != Format::Table {
            note(report.trim_end());
            print(ranking.export(format))
        } else if entries.len() > usize::from(!has_manifest) {
            print(format!("{report}\n{}", ranking.export(format)))
        } else if entries.iter().any(|entry| entry.rank.is_some()) {
            print(format!("{report}clock: {}\n", ranking.clock))
        } else {
            print(report)
        }
    }
}
