//! Icons from the data files, painted on small canvases when their records arrive.

use std::cell::RefCell;

use portalspace_base::RecordId;
use portalspace_dat::{Image, Library, Missing, Palette, Texture};
use wasm_bindgen::Clamped;
use web_sys::ImageData;

use crate::dom::{self, Node};

thread_local! {
    static BLANK: RefCell<Vec<(Node, Vec<RecordId>)>> = const { RefCell::new(Vec::new()) };
}

impl Node {
    /// Appends a canvas for these pictures, bottom first. Absent ones are left out.
    pub(crate) fn icon(&self, layers: &[RecordId]) -> Self {
        let canvas = self.add("canvas");
        canvas.class("icon", true).attribute("width", "32").attribute("height", "32");
        let layers = layers.iter().copied().filter(|id| id.0 != 0).collect();
        BLANK.with_borrow_mut(|blank| blank.push((canvas.clone(), layers)));
        canvas
    }
}

pub(super) fn paint_arrivals(library: &Library) {
    BLANK.with_borrow_mut(|blank| {
        blank.retain(|(canvas, layers)| {
            let layers: Vec<_> = layers.iter().map(|&id| load(library, id)).collect();
            let waiting = layers.contains(&Err(Missing::Pending));
            if !waiting && let Some(image) = layers.into_iter().flatten().reduce(cover) {
                paint(canvas, &image);
            }
            waiting && canvas.0.is_connected()
        });
    });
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

fn paint(canvas: &Node, image: &Image) {
    canvas.attribute("width", &image.width.to_string());
    canvas.attribute("height", &image.height.to_string());
    if let (Some(context), Ok(pixels)) =
        (dom::pen(canvas), ImageData::new_with_u8_clamped_array(Clamped(&image.rgba), image.width))
    {
        let _ = context.put_image_data(&pixels, 0.0, 0.0);
    }
}
