//! The radar and its compass ring, with the way that the player faces at the top.

use glam::{DVec2, Vec2, dvec2};
use leptos::{html::Canvas, prelude::*};
use portalspace_base::Guid;
use portalspace_game::{Blip, BlipShape, Command};
use web_sys::{CanvasRenderingContext2d as Pen, MouseEvent};

use crate::{
    app, clicks, dom,
    ui::{
        poll::{each_frame, watch},
        widgets::marks::{bearing, circle, css, draw_arrow, trace},
        window::Window,
    },
};

pub(super) const WINDOW: Window =
    Window::fixture("radar", "Radar", view).size(10.0, 11.2).near(1.0, 0.0);

/// In the canvas's own pixels: half its side, and the radius inside the compass ring.
const HALF: f64 = 160.0;
const FIELD: f64 = 128.0;
const BLIP: f64 = 6.5;
const SECONDS_BETWEEN_SWEEPS: f64 = 0.05;
const POINTS: [&str; 8] = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];

fn view() -> AnyView {
    let (dial, pointer) = (NodeRef::<Canvas>::new(), RwSignal::new(None::<Vec2>));
    let (mut swept_at, mut drawn) = (0.0, None);
    each_frame(move |_, session| {
        let due = dom::now() - swept_at >= SECONDS_BETWEEN_SWEEPS;
        let Some(here) = session.position(session.player()).filter(|_| due) else { return };
        swept_at = dom::now();
        let blips: Vec<_> = session.radar().blips().collect();
        let seen = (here.frame.heading(), blips, session.selection().map(|it| it.guid()));
        if drawn.as_ref() != Some(&seen)
            && let Some(pen) = dial.get_untracked().and_then(|dial| dom::pen(&dial))
        {
            let (heading, blips, selection) = drawn.insert(seen);
            draw(&pen, *heading, blips, *selection);
        }
    });
    let pointed =
        watch(move |it| Some(it.object(it.radar().blip_near(pointer.get()?)?)?.name().to_owned()));
    let facing = watch(|session| {
        let heading = session.position(session.player()).map_or(0.0, |it| it.frame.heading());
        POINTS[(heading / 45.0).round() as usize % POINTS.len()]
    });
    let place =
        watch(|it| it.radar().coordinates().map_or("Underground".into(), |it| it.to_string()));
    let click = |event: MouseEvent| {
        let under = app::read(|app| app.session()?.radar().blip_near(on_dial(&event)?)).flatten();
        match under {
            Some(guid) if clicks::is_double(&event, guid.0) => {
                app::command(Command::Activate(guid))
            }
            Some(guid) => app::command(Command::Select(Some(guid))),
            None => {}
        }
    };
    view! {
        <canvas
            id="radar-dial"
            width="320"
            height="320"
            role="img"
            node_ref=dial
            aria-label="What is near. Click a dot to select it."
            class:pointing=move || pointed.read().is_some()
            on:click=click
            on:pointermove=move |event| pointer.set(on_dial(&event))
            on:pointerleave=move |_| pointer.set(None)
        ></canvas>
        <p class="panel">
            <b id="facing" hidden=move || pointed.read().is_some()>
                {facing}
            </b>
            <span id="coordinates">{move || pointed.get().unwrap_or_else(|| place.get())}</span>
        </p>
    }
    .into_any()
}

/// Where the pointer is, as in [`Blip::at`].
fn on_dial(event: &MouseEvent) -> Option<Vec2> {
    let dial = dom::bounds(&*dom::around(event, "canvas")?);
    let across = (dom::place(event) - dial.at) / dial.size * 2.0 - 1.0;
    Some(across * Vec2::new(1.0, -1.0) * (HALF / FIELD) as f32)
}

fn draw(pen: &Pen, heading: f32, blips: &[Blip], selection: Option<Guid>) {
    let _ = pen.set_transform(1.0, 0.0, 0.0, 1.0, HALF, HALF);
    pen.clear_rect(-HALF, -HALF, 2.0 * HALF, 2.0 * HALF);
    draw_compass(pen, heading.into());
    pen.set_line_width(3.0);
    for alike in blips.chunk_by(|a, b| (a.colour, a.dim) == (b.colour, b.dim)) {
        pen.set_global_alpha(if alike[0].dim { 0.55 } else { 1.0 });
        pen.set_fill_style_str(css(alike[0].colour));
        pen.set_stroke_style_str(css(alike[0].colour));
        for blip in alike {
            draw_blip(pen, blip, Some(blip.guid) == selection);
        }
    }
    pen.set_global_alpha(1.0);
    draw_arrow(pen, DVec2::ZERO, 0.0, 11.0);
}

fn draw_compass(pen: &Pen, heading: f64) {
    pen.set_font("bold 27px Georgia, serif");
    pen.set_text_align("center");
    pen.set_text_baseline("middle");
    pen.set_stroke_style_str("#8a7750");
    pen.set_line_width(2.5);
    for step in 0..16u8 {
        let way = bearing(f64::from(step) * 22.5 - heading);
        let at = way * (HALF + FIELD) / 2.0;
        if step % 4 == 0 {
            pen.set_fill_style_str(if step == 0 { "#ff9d6a" } else { "#e0d2b0" });
            let _ = pen.fill_text(POINTS[usize::from(step / 2)], at.x, at.y + 1.0);
        } else {
            let reach = way * if step % 2 == 0 { 7.0 } else { 3.0 };
            trace(pen, &[at - reach, at + reach]);
            pen.stroke();
        }
    }
}

fn draw_blip(pen: &Pen, blip: &Blip, selected: bool) {
    let at = blip.at.as_dvec2() * dvec2(FIELD, -FIELD);
    let corner = |degrees| at + bearing(degrees) * BLIP * 1.4;
    match blip.shape {
        BlipShape::Plain => circle(pen, at, BLIP),
        BlipShape::Allegiance => trace(pen, &[45.0, 135.0, 225.0, 315.0].map(corner)),
        BlipShape::Threat => {
            trace(pen, &[45.0, 225.0, 135.0, 315.0].map(|it| [at, corner(it)]).concat())
        }
        BlipShape::Leader => trace(pen, &[0.0, 120.0, 240.0].map(corner)),
        BlipShape::Fellow => trace(pen, &[60.0, 180.0, 300.0].map(corner)),
    }
    match blip.shape {
        BlipShape::Allegiance | BlipShape::Threat => pen.stroke(),
        _ => pen.fill(),
    }
    if selected {
        circle(pen, at, BLIP * 2.1);
        pen.stroke();
    }
}
