//! The relay by itself, with the page and the data files read from folders.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use portalspace_relay::{
    Args, Content, DataFile, Error, PageFile, Relay, abridge, shutdown_signal,
};

const DATA_NAMES: [&str; 4] =
    ["client_portal.dat", "client_cell_1.dat", "client_highres.dat", "client_local_English.dat"];
/// The page is held in memory, so a wrong folder must not be able to fill it.
const MAX_PAGE_BYTES: u64 = 256 << 20;

#[derive(Parser)]
#[command(version, about = "Carries datagrams between WebSockets and UDP servers", long_about = None)]
struct Cli {
    /// Folder that holds the page
    #[arg(long, value_name = "DIR")]
    www: Option<PathBuf>,
    #[command(flatten)]
    relay: Args,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    match run(Cli::parse()).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", abridge(&error.to_string()));
            ExitCode::FAILURE
        }
    }
}

async fn run(cli: Cli) -> Result<(), Error> {
    let mut config = cli.relay.resolve()?;
    let _log = config.start_logging();
    if let Some(folder) = &cli.www {
        config.page = page_files(folder).map_err(unreadable(folder))?;
    }
    if let Some(folder) = &config.data_dir {
        config.data = data_files(folder).map_err(unreadable(folder))?;
    }
    let relay = Relay::bind(config).await?;
    let shutdown = shutdown_signal();
    let _ = writeln!(io::stdout(), "Listening on {}", relay.url());
    relay.run(shutdown).await;
    Ok(())
}

fn unreadable(folder: &Path) -> impl FnOnce(io::Error) -> Error {
    |cause| Error::Read { path: folder.into(), cause: cause.to_string() }
}

/// Every file under `root` but hidden ones. Links to folders are not followed.
fn page_files(root: &Path) -> io::Result<Vec<PageFile>> {
    if !root.join("index.html").try_exists()? {
        return Err(io::Error::other("there is no index.html"));
    }
    let (mut files, mut total_bytes) = (Vec::new(), 0);
    let mut folders = vec![(root.to_owned(), String::new())];
    while let Some((folder, prefix)) = folders.pop() {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            // Data files left beside the page must not escape the rules for /data.
            if name.starts_with('.') || name.to_ascii_lowercase().ends_with(".dat") {
                continue;
            }
            if entry.file_type()?.is_dir() {
                folders.push((path, format!("{prefix}{name}/")));
            } else if path.is_file() {
                total_bytes += path.metadata()?.len();
                if total_bytes > MAX_PAGE_BYTES {
                    return Err(io::Error::other("it is over 256 MiB, too large to be the page"));
                }
                let bytes = fs::read(path)?.into();
                files.push(PageFile::compressed(format!("{prefix}{name}"), bytes));
            }
        }
    }
    Ok(files)
}

fn data_files(folder: &Path) -> io::Result<Vec<DataFile>> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    let mut files = Vec::new();
    for name in DATA_NAMES {
        match entries.iter().find(|entry| entry.file_name().eq_ignore_ascii_case(name)) {
            Some(entry) => {
                files.push(DataFile { name: name.into(), content: Content::Path(entry.path()) })
            }
            None => tracing::warn!(name, "data file not found"),
        }
    }
    if files.is_empty() {
        return Err(io::Error::other(format!("it holds none of {}", DATA_NAMES.join(", "))));
    }
    Ok(files)
}
