use std::path::PathBuf;

use crate::report::ranking::{Conditions, Ranking};
use crate::report::table::Format;
use crate::run::record::Machine;
use crate::run::solver::Solver;
use crate::seal::audit::{Audit, Finding};
use crate::seal::hashes::{Algorithm, Hash};
use crate::system::output::Output;
use crate::system::streams::{note, print};
use crate::system::{files, progress};
use anyhow::{bail, ensure};
use gridlock_kernel::text::printable;

use super::score::Scoring;
use super::{Ending, Exit};

/// Check hidden cases against their published hashes, then score and rank solvers on them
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
    /// How to print the ranking; with any but `table`, the files' report goes to standard error
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Print one JSON object
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Also write the result to this file as JSON, with every entry's plan for each case
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Check {
    pub fn run(self) -> Ending {
        let solvers = self.scoring.run.solvers.named(self.scoring.judge.overhead)?;
        let hashes = self.md5.into_iter().chain(self.sha256).collect();
        let audit = Audit::new(&self.file, hashes, self.manifest.as_deref())?;
        let (manifests, manifest_sha256): (Vec<_>, _) = audit.manifests.iter().cloned().unzip();
        let entries = Vec::from_iter(solvers.iter().flat_map(Solver::paths));
        let inputs = audit.listed.keys().chain(&manifests).chain(&entries);
        let output = Output::beside_stdout(self.output.as_deref(), inputs)?;
        let unlisted = |path: &PathBuf| {
            format!("{}: not in the manifest, so not checked\n", files::name(path))
        };
        let mut report: String = audit.unlisted.iter().map(unlisted).collect();
        let findings = audit.listed.iter().map(|(path, hashes)| audit.examine(path, hashes));
        let findings = findings.collect::<anyhow::Result<Vec<_>>>()?;

        let mut contest = self.scoring.contest(&solvers, output.is_some());
        let (mut differing, mut scored, mut opened) = (0, 0, 0);
        let bar = progress::bar(Some(findings.len() as u64));
        for ((path, hashes), finding) in bar.wrap_iter(audit.listed.iter().zip(findings)) {
            let algorithms: Vec<_> = hashes.iter().map(|hash| hash.algorithm.name()).collect();
            let matches = format!("matches the {}", algorithms.join(" and "));
            differing += usize::from(matches!(finding, Finding::Differs(_)));
            let finding = match finding {
                Finding::Differs(how) => how,
                Finding::PassedOver(why) if audit.listed.len() == 1 => {
                    bail!("the file {matches}, but {why}")
                }
                Finding::PassedOver(why) => format!("{matches}, and is passed over: it {why}"),
                Finding::Case(case) => {
                    let outcomes = contest.enter(&case)?;
                    scored += 1;
                    opened += usize::from(outcomes.iter().flatten().any(Result::is_ok));
                    match &outcomes[..] {
                        [Some(Ok(score))] => format!("{matches}; {score}"),
                        [Some(Err(how))] => {
                            format!("{matches}, but the solver failed: {}", how.name())
                        }
                        _ => matches,
                    }
                }
            };
            report += &format!("{}: {finding}\n", files::name(path));
        }
        ensure!(differing + scored > 0, "the files match, but none of them is a case");
        if !audit.manifests.is_empty() {
            report += &format!("{opened} of {} cases match and were opened\n", differing + scored);
        }

        for entry in &contest.entries {
            if let Some((case, verdict)) = &entry.failure {
                note(printable(&format!("gridlock: {} failed on {case}: {verdict}", entry.name)));
            }
        }
        let (clock, machine) = (self.scoring.judge.clock_in_words(), Machine::this().to_string());
        let conditions = Conditions {
            cases: scored,
            missing: differing,
            manifest_sha256,
            clock: clock.clone(),
            machine,
        };
        let ranking = Ranking::new(&contest.entries, conditions);
        if self.json || self.format != Format::Table {
            note(report.trim_end());
            print(if self.json {
                format!("{}\n", ranking.json())
            } else {
                ranking.render(self.format)
            })?;
        } else if scored > 0 && (!manifests.is_empty() || solvers.len() > 1) {
            print(format!("{report}\n{}", ranking.render(self.format)))?;
        } else {
            print(if opened > 0 { format!("{report}clock: {clock}\n") } else { report })?;
        }
        output.iter().try_for_each(|output| output.write(format!("{}\n", ranking.json())))?;
        let is_sound =
            differing == 0 && contest.entries.iter().all(|entry| entry.failure.is_none());
        Ok(if is_sound { Exit::Answered } else { Exit::SaidNo })
    }
}
