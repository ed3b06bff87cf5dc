//! The release page in headless Chromium, from opening it to playing in the practice world. The last
//! line is one JSON object.

use std::{fs, io::Write};

use portalspace_tests::{
    Browser, Graphics, Product,
    bench::{Figures, medians},
    written_page,
};
use serde_json::json;

fn main() {
    let product = Product::start(&[]);
    let mut figures = json!(medians(|_| visit(&product)));
    figures["download_gzip_bytes"] = download_bytes("portalspace-client-webgpu").into();
    figures["download_webgpu_gzip_bytes"] = download_bytes("portalspace-client-wasm").into();
    println!("{figures}");
}

/// In a new browser, so first with nothing cached.
fn visit(product: &Product) -> Figures {
    let browser = Browser::open(Graphics::WebGpu);
    let start = |key: &str| {
        browser.play(&product.url);
        let figure = (key.to_owned(), browser.get("arrivedAt"));
        browser.visit("about:blank");
        figure
    };
    ["cold_start_ms", "warm_start_ms"].map(start).into()
}

/// Every file of the page but those of the `other` build, compressed as the relay sends it.
fn download_bytes(other: &str) -> usize {
    let folder = written_page();
    let files = [folder.path(), &folder.path().join("styles")].map(|it| fs::read_dir(it).unwrap());
    let files = files.into_iter().flatten().map(Result::unwrap).filter(|it| it.path().is_file());
    let sizes =
        files.filter(|file| !file.file_name().to_str().unwrap().starts_with(other)).map(|file| {
            let mut encoder =
                flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
            encoder.write_all(&fs::read(file.path()).unwrap()).unwrap();
            encoder.finish().unwrap().len()
        });
    sizes.sum()
}
