//! `portalspace`: the page, the relay and the practice world in one program.

mod check;
mod data;
mod page;
mod serve;

use std::{path::PathBuf, process::ExitCode};

use clap::{Parser, Subcommand};

/// Asheron's Call in a browser tab.
///
/// With no options this starts a practice world and opens it. To play on a real server, give
/// --server and, with --data, the folder that holds your own game data files.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    task: Option<Task>,
    #[command(flatten)]
    serve: serve::Args,
}

#[derive(Subcommand)]
enum Task {
    /// Parses every record of a set of data files, and reports those that fail
    CheckData {
        /// Folder that holds the files
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Print the report as JSON
        #[arg(long)]
        json: bool,
    },
    /// Logs in to a server with no browser, and prints a pass, fail or skip line for each step
    Probe(portalspace_probe::Args),
    /// Writes the page's files to a folder, for a static host
    WritePage {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.task {
        None => serve::run(cli.serve),
        Some(Task::CheckData { folder, json }) => check::run(&folder, json),
        Some(Task::Probe(args)) => portalspace_probe::run(args).map_err(Into::into),
        Some(Task::WritePage { folder }) => page::write(&folder),
    };
    if let Err(error) = &outcome {
        eprintln!("error: {}", portalspace_relay::abridge(&format!("{error:#}")));
    }
    ExitCode::from(u8::from(outcome.is_err()))
}
