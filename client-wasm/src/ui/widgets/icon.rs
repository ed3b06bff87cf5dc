//! Icons from the data files, painted on small canvases when their records arrive, and our own.

use std::cell::RefCell;

use leptos::prelude::*;
use portalspace_base::RecordId;
use portalspace_dat::{Image, Library, Missing, Palette, Texture};
use wasm_bindgen::{Clamped, JsCast};
use web_sys::{Element, HtmlCanvasElement, ImageData};

use crate::dom;

/// How long a frame may go on painting icons. A whole pack then takes a few frames.
const PAINTING_SECONDS: f64 = 0.003;
/// A slow machine paints this many in a frame all the same, or a pack would stay blank for seconds.
const FEWEST_A_FRAME: usize = 12;

thread_local! {
    static BLANK: RefCell<Vec<(HtmlCanvasElement, Vec<RecordId>)>> = const { RefCell::new(Vec::new()) };
}

/// The pictures are bottom first, and absent ones are left out.
pub(crate) fn icon(layers: &[RecordId]) -> impl IntoView + use<> {
    let layers: Vec<_> = layers.iter().copied().filter(|id| id.0 != 0).collect();
    view! { <canvas class="icon" use:await_pictures=layers></canvas> }
}

/// One of our own, as the outline of an SVG path in a square of 24.
pub(crate) fn glyph(path: &'static str) -> impl IntoView {
    view! {
        <svg class="glyph" viewBox="0 0 24 24" aria-hidden="true">
            <path d=path />
        </svg>
    }
}

pub(crate) fn paint_arrivals(library: &Library) {
    BLANK.with_borrow_mut(|blank| {
        let (mut started, mut painted) = (None, 0);
        blank.retain(|(canvas, layers)| {
            let spent = dom::now() - *started.get_or_insert_with(dom::now);
            if spent > PAINTING_SECONDS && painted >= FEWEST_A_FRAME {
                return canvas.is_connected();
            }
            let layers: Vec<_> = layers.iter().map(|&id| load(library, id)).collect();
            let waiting = layers.contains(&Err(Missing::Pending));
            if !waiting && let Some(image) = layers.into_iter().flatten().reduce(cover) {
                paint(canvas, &image);
                painted += 1;
            }
            waiting && canvas.is_connected()
        });
    });
}

/// It runs each time that the view around the canvas is built again.
fn await_pictures(canvas: Element, layers: Vec<RecordId>) {
    let names: String = layers.iter().map(|id| format!("{:x} ", id.0)).collect();
    let before = canvas.get_attribute("data-layers");
    if before.as_ref() != Some(&names) {
        let canvas: HtmlCanvasElement = canvas.unchecked_into();
        let _ = canvas.set_attribute("data-layers", &names);
        // Setting a size wipes it.
        canvas.set_width(1);
        BLANK.with_borrow_mut(|blank| {
            if before.is_some() {
                blank.retain(|(other, _)| *other != canvas);
            }
            blank.push((canvas, layers));
        });
    }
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

fn paint(canvas: &HtmlCanvasElement, image: &Image) {
    canvas.set_width(image.width);
    canvas.set_height(image.height);
    if let (Some(context), Ok(pixels)) =
        (dom::pen(canvas), ImageData::new_with_u8_clamped_array(Clamped(&image.rgba), image.width))
    {
        let _ = context.put_image_data(&pixels, 0.0, 0.0);
    }
}
