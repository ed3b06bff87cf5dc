//! `portalspace`: the page, the relay and the practice world in one program.

mod check;
mod chooser;
mod console;
mod data;
mod page;
mod port;
mod practice;
mod serve;

use std::{path::PathBuf, process::ExitCode};

use clap::{Parser, Subcommand};

/// Asheron's Call in a browser tab.
///
/// With no options this opens the page, where you can enter a practice world or choose a real server.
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
    // A panic has printed its own message, and 101 is the status that it would have given.
    let status = std::panic::catch_unwind(run).unwrap_or(101);
    if status != 0 {
        console::hold_open();
    }
    ExitCode::from(status)
}

fn run() -> u8 {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(message) => {
            let _ = message.print();
            return message.exit_code() as u8;
        }
    };
    let outcome = match cli.task {
        None => serve::run(cli.serve),
        Some(Task::CheckData { folder, json }) => check::run(&folder, json),
        Some(Task::Probe(args)) => portalspace_probe::run(args).map_err(Into::into),
        Some(Task::WritePage { folder }) => page::write(&folder),
    };
    if let Err(error) = &outcome {
        eprintln!("error: {}", portalspace_relay::abridge(&format!("{error:#}")));
    }
    u8::from(outcome.is_err())
}
