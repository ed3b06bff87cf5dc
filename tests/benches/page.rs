//! The release page in headless Chromium, in the practice world's village. The last line is one JSON object.

use std::{fs, io::Write, process::Command};

use portalspace_tests::{Browser, Graphics, Product, program};
use serde_json::{Value, json};

const RUNS: usize = 3;
/// Enough for the smoothed frame time to forget the loading.
const SETTLING_FRAMES: u32 = 60;

fn main() {
    let product = Product::start(&[]);
    let runs: Vec<Value> = (0..RUNS).map(|_| visit(&product)).collect();
    let mut figures = json!({ "download_gzip_bytes": download_bytes() });
    for key in runs[0].as_object().unwrap().keys() {
        let mut values: Vec<f64> = runs.iter().map(|run| run[key].as_f64().unwrap()).collect();
        values.sort_by(f64::total_cmp);
        figures[key] = json!((values[RUNS / 2] * 100.0).round() / 100.0);
    }
    println!("{figures}");
}

/// In a new browser, so with nothing cached.
fn visit(product: &Product) -> Value {
    let browser = Browser::open(Graphics::WebGpu);
    browser.play(&product.url);
    let start_ms: f64 = browser.get("arrivedAt");
    browser.wait("P.stats().pendingJobs === 0");
    browser.wait(&format!(
        "P.stats().frames > {}",
        browser.get::<u32>("P.stats().frames") + SETTLING_FRAMES
    ));
    let stats: Value = browser.get("P.stats()");
    json!({
        "cold_start_ms": start_ms,
        "village_draw_calls": stats["drawCalls"],
        "village_triangles": stats["triangles"],
        "village_frame_cpu_ms": stats["frameCpuMs"],
        "village_wasm_bytes": stats["wasmBytes"],
    })
}

/// Every file of the page, compressed as the relay sends it.
fn download_bytes() -> usize {
    let folder = tempfile::tempdir().unwrap();
    assert!(
        Command::new(program("portalspace"))
            .arg("write-page")
            .arg(folder.path())
            .status()
            .unwrap()
            .success()
    );
    let sizes = fs::read_dir(folder.path()).unwrap().map(|file| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
        encoder.write_all(&fs::read(file.unwrap().path()).unwrap()).unwrap();
        encoder.finish().unwrap().len()
    });
    sizes.sum()
}
