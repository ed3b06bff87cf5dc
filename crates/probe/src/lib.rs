//! `portalspace probe`: the game's own client with no browser, which logs in to a server over UDP
//! and prints a pass, fail or skip line for each step.

mod network;
mod player;
mod probe;
mod steps;
#[cfg(test)]
mod tests;

use std::{
    env, fs,
    io::{self, Read, Write},
    path::{Path, PathBuf},
    rc::Rc,
};

use portalspace_dat::{ChooseError, Library, open_folder};
use portalspace_game::DataIterations;

use crate::{
    network::{Network, Udp},
    probe::{Probe, Stop},
};

const PASSWORD_VARIABLE: &str = "PORTALSPACE_PASSWORD";
const MAX_PASSWORD_FILE_BYTES: u64 = 64 << 10;

/// The password comes from PORTALSPACE_PASSWORD or --password-file.
#[derive(clap::Args, Debug)]
pub struct Args {
    /// The game server's UDP address
    #[arg(value_name = "HOST:PORT")]
    server: String,
    /// Folder that holds the game's data files
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// An account that nobody is using: ACE drops both logins of one that is
    #[arg(long, value_name = "NAME")]
    account: String,
    /// File whose first line is the password [default: the variable PORTALSPACE_PASSWORD]
    #[arg(long, value_name = "FILE")]
    password_file: Option<PathBuf>,
    /// The character to play, made if need be [default: the account's first, or a new one]
    #[arg(long, value_name = "NAME")]
    character: Option<String>,
    /// Also use, take and fight what is nearby. This changes the character and the world
    #[arg(long)]
    play: bool,
    /// With --play: an account with the same password, for a second player
    #[arg(long, value_name = "NAME", requires = "play")]
    second_account: Option<String>,
    /// Also let the nearest monsters kill the character
    #[arg(long)]
    die: bool,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("no password: set {PASSWORD_VARIABLE}, or give --password-file")]
    NoPassword,
    #[error("cannot read the password file {}: {}", .0.display(), .1)]
    PasswordFile(PathBuf, io::Error),
    #[error(transparent)]
    Data(#[from] ChooseError),
    #[error("cannot read the data files' versions: {0}")]
    Versions(portalspace_dat::Error),
    #[error("cannot use the server address {0:?}: {1}")]
    Address(String, io::Error),
    #[error("cannot print the results: {0}")]
    Output(io::Error),
    #[error("{0} of the steps failed")]
    Failed(usize),
}

/// Prints each step's line to standard output as it ends. Any failed step makes it an error.
pub fn run(args: Args) -> Result<(), Error> {
    let mut udp = Udp::to(&args.server).map_err(|why| Error::Address(args.server.clone(), why))?;
    run_on(&args, &mut udp, &mut io::stdout())
}

fn run_on(args: &Args, network: &mut dyn Network, output: &mut dyn Write) -> Result<(), Error> {
    let password = password(args)?;
    let files = open_folder(&args.data)?.files;
    let versions = DataIterations::of(&files).map_err(Error::Versions)?;
    let mut probe = Probe::new(args, password, Rc::new(Library::new(files)), versions, network);
    let mut failed = 0;
    for (name, step) in steps::chosen(args) {
        let (verdict, detail) = match probe.take(step) {
            Ok(detail) => ("pass", detail),
            Err(Stop::Skip(why)) => ("skip", why),
            Err(Stop::Fail(why)) => ("FAIL", why),
        };
        failed += usize::from(verdict == "FAIL");
        // Names and reasons come from the server, and must not be able to forge a line.
        let detail = detail.replace(char::is_control, " ");
        writeln!(output, "{verdict}  {name:<14} {detail}").map_err(Error::Output)?;
    }
    if failed == 0 { Ok(()) } else { Err(Error::Failed(failed)) }
}

fn password(args: &Args) -> Result<String, Error> {
    let text = match &args.password_file {
        Some(file) => read_password(file).map_err(|why| Error::PasswordFile(file.clone(), why))?,
        None => env::var(PASSWORD_VARIABLE).unwrap_or_default(),
    };
    text.lines().next().filter(|line| !line.is_empty()).map(str::to_owned).ok_or(Error::NoPassword)
}

/// The first line of a file in UTF-8, or in UTF-16 that starts with a byte-order mark.
fn read_password(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(MAX_PASSWORD_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_PASSWORD_FILE_BYTES {
        return Err(io::Error::other("it is over 64 KiB, too large for a password"));
    }
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let line = text.split(['\r', '\n']).next().unwrap_or_default();
    // Zero bytes are valid UTF-8, but no text has them: they are what unmarked UTF-16 reads as.
    if line.contains(['\0', char::REPLACEMENT_CHARACTER]) {
        return Err(io::Error::other("line 1 is not UTF-8 text; save the file as UTF-8"));
    }
    Ok(line.into())
}
