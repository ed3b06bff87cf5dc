//! `portalspace check-data`.

use std::{io::Write, path::Path};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use portalspace_dat::{Progress, check};

pub(crate) fn run(folder: &Path, json: bool) -> Result<()> {
    let files = crate::data::open(folder)?.files;
    // It draws on standard error, and only when that is a terminal.
    let bar = ProgressBar::no_length();
    let report = check(&files, |Progress { done, total }| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    });
    bar.finish_and_clear();
    let text = if json { serde_json::to_string(&report)? } else { report.to_string() };
    writeln!(std::io::stdout(), "{}", text.trim_end())?;
    ensure!(report.failed == 0, "{} of {} records failed", report.failed, report.records);
    Ok(())
}
