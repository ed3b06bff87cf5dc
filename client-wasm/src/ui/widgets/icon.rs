//! Icons from the data files, shown when their records arrive, and our own.
//!
//! They are background images and not canvases, since the compositor gives each canvas a layer.

use std::{cell::RefCell, collections::HashMap};

use leptos::prelude::*;
use portalspace_base::RecordId;
use portalspace_dat::{Image, Library, Missing, Palette, Texture};
use portalspace_game::{Game, Phase};
use wasm_bindgen::{Clamped, JsCast};
use web_sys::{CanvasRenderingContext2d, Element, HtmlCanvasElement, HtmlElement, ImageData};

use crate::{app::App, dom, ui::pace};

const PICTURE: &str = "background-image";
/// Each is about 2 kB.
const MOST_KEPT: usize = 2000;

thread_local! {
    /// Each with its `data-layers`, and those layers.
    static BLANK: RefCell<Vec<(HtmlElement, String, Vec<RecordId>)>> = const { RefCell::new(Vec::new()) };
    /// The CSS image for each `data-layers` that has been painted.
    static PICTURES: RefCell<HashMap<String, String>> = RefCell::default();
}

/// The pictures are bottom first, and absent ones are left out.
pub(crate) fn icon(layers: &[RecordId]) -> impl IntoView + use<> {
    let layers: Vec<_> = layers.iter().copied().filter(|id| id.0 != 0).collect();
    view! { <div class="icon" use:show_pictures=layers></div> }
}

/// One of our own, as the outline of an SVG path in a square of 24.
pub(crate) fn glyph(path: &'static str) -> impl IntoView {
    view! {
        <svg class="glyph" viewBox="0 0 24 24" aria-hidden="true">
            <path d=path />
        </svg>
    }
}

pub(crate) fn paint_arrivals(app: &App) {
    let Some(data) = &app.data else { return };
    PICTURES.with_borrow_mut(|pictures| {
        // The next server's files or patches may have other pictures.
        let is_connecting = app.game().map(Game::phase) == Some(Phase::Connecting);
        if is_connecting || pictures.len() > MOST_KEPT {
            pictures.clear();
        }
        BLANK.with_borrow_mut(|blank| {
            blank.retain(|(icon, names, layers)| {
                if !pictures.contains_key(names) && untrack(pace::has_time) {
                    pictures.extend(picture(&data.library, layers).map(|url| (names.clone(), url)));
                }
                let shown = pictures.get(names).map(|image| dom::set_style(icon, PICTURE, image));
                shown.is_none() && icon.is_connected()
            });
        });
    });
}

/// It runs each time that the view around the icon is built again.
fn show_pictures(icon: Element, layers: Vec<RecordId>) {
    let names: String = layers.iter().map(|id| format!("{:x} ", id.0)).collect();
    let before = icon.get_attribute("data-layers");
    if before.as_ref() != Some(&names) {
        let icon: HtmlElement = icon.unchecked_into();
        let _ = icon.set_attribute("data-layers", &names);
        BLANK.with_borrow_mut(|blank| {
            if before.is_some() {
                dom::set_style(&icon, PICTURE, "");
                blank.retain(|(other, ..)| *other != icon);
            }
            if !layers.is_empty() {
                blank.push((icon, names, layers));
            }
        });
    }
}

/// `None` while a record is on its way.
fn picture(library: &Library, layers: &[RecordId]) -> Option<String> {
    let layers: Vec<_> = layers.iter().map(|&id| load(library, id)).collect();
    if layers.contains(&Err(Missing::Pending)) {
        return None;
    }
    let url = layers.into_iter().flatten().reduce(cover).and_then(|image| data_url(&image));
    Some(url.map(|url| format!("url({url})")).unwrap_or_default())
}

fn load(library: &Library, id: RecordId) -> Result<Image, Missing> {
    let texture = library.get::<Texture>(id)?;
    let palette = texture.palette.map(|palette| library.get::<Palette>(palette)).transpose()?;
    let mut image = texture.to_rgba(palette.as_deref(), false).map_err(|_| Missing::Absent)?;
    // In the game's icons pure white marks the outline, which the client is to colour.
    for pixel in image.rgba.chunks_exact_mut(4).filter(|pixel| pixel.iter().all(|&it| it == 255)) {
        pixel[..3].fill(0);
    }
    Ok(image)
}

/// Layers of unlike sizes do not belong together, so then the upper one stands alone.
fn cover(under: Image, mut over: Image) -> Image {
    if (under.width, under.height) == (over.width, over.height) {
        for (top, bottom) in over.rgba.chunks_exact_mut(4).zip(under.rgba.chunks_exact(4)) {
            let own = u32::from(top[3]);
            let through = u32::from(bottom[3]) * (255 - own) / 255;
            for (top, &bottom) in top[..3].iter_mut().zip(bottom) {
                let sum = u32::from(*top) * own + u32::from(bottom) * through;
                *top = (sum / (own + through).max(1)) as u8;
            }
            top[3] = (own + through) as u8;
        }
    }
    over
}

fn data_url(image: &Image) -> Option<String> {
    let canvas: HtmlCanvasElement = dom::document().create_element("canvas").ok()?.unchecked_into();
    canvas.set_width(image.width);
    canvas.set_height(image.height);
    // That keeps the pixels off the GPU, from which they would have to be fetched back.
    let options = js_sys::JSON::parse(r#"{"willReadFrequently":true}"#).ok()?;
    let pen = canvas.get_context_with_context_options("2d", &options).ok()??;
    let pixels = ImageData::new_with_u8_clamped_array(Clamped(&image.rgba), image.width).ok()?;
    pen.unchecked_into::<CanvasRenderingContext2d>().put_image_data(&pixels, 0.0, 0.0).ok()?;
    canvas.to_data_url().ok()
}
