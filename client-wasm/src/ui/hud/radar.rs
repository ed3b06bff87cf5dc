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
        widgets::marks::{add_circle, add_outline, bearing, compass_point, css, draw_arrow},
        window::Window,
    },
};

pub(super) const WINDOW: Window =
    Window::fixture("radar", "Radar", view).size(10.0, 11.2).near(1.0, 0.0);

/// In the canvas's own pixels: half its side, and the radius inside the compass ring.
const HALF: f64 = 160.0;
const FIELD: f64 = 128.0;
const BLIP: f64 = 6.5;
const LINE: f64 = 3.0;
/// A runner's blip moves about a pixel in this time. Turning moves them all much faster.
const SECONDS_A_SWEEP: f64 = 0.1;
const SECONDS_A_SWEEP_WHILE_TURNING: f64 = 0.05;
/// N, E, S and W, each as one stroke. Text on a canvas makes the browser work out the page's styles.
const LETTERS: [&[(i8, i8)]; 4] = [
    &[(-7, 9), (-7, -9), (7, 9), (7, -9)],
    &[(6, -9), (-6, -9), (-6, 0), (4, 0), (-6, 0), (-6, 9), (6, 9)],
    &[(6, -7), (2, -9), (-3, -9), (-6, -6), (-5, -2), (5, 2), (6, 6), (3, 9), (-2, 9), (-6, 7)],
    &[(-10, -9), (-5, 9), (0, -5), (5, 9), (10, -9)],
];

fn view() -> AnyView {
    let (dial, pointer) = (NodeRef::<Canvas>::new(), RwSignal::new(None::<Vec2>));
    let (mut swept_at, mut drawn) = (0.0, None::<(f32, _, _)>);
    each_frame(move |_, session| {
        let Some(here) = session.position(session.player()) else { return };
        let (now, heading) = (dom::now(), here.frame.heading());
        let has_turned = drawn.as_ref().is_none_or(|(before, ..)| *before != heading);
        let wait = if has_turned { SECONDS_A_SWEEP_WHILE_TURNING } else { SECONDS_A_SWEEP };
        if now - swept_at < wait {
            return;
        }
        swept_at = now;
        let seen = (heading, session.radar().blips(), session.selection().map(|it| it.guid()));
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
        compass_point(session.position(session.player()).map_or(0.0, |it| it.frame.heading()))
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
    pen.set_line_cap("round");
    pen.set_line_join("round");
    draw_compass(pen, heading.into());
    // One path for each run of like blips, because a crowd has hundreds.
    for alike in blips.chunk_by(|a, b| (a.colour, a.dim, a.shape) == (b.colour, b.dim, b.shape)) {
        let Blip { colour, dim, shape, .. } = alike[0];
        pen.set_global_alpha(if dim { 0.55 } else { 1.0 });
        pen.set_fill_style_str(css(colour));
        pen.set_stroke_style_str(css(colour));
        pen.set_line_width(if shape == BlipShape::Plain { 2.0 * BLIP } else { LINE });
        pen.begin_path();
        alike.iter().for_each(|blip| add_shape(pen, on_canvas(blip), shape));
        match shape {
            BlipShape::Leader | BlipShape::Fellow => pen.fill(),
            BlipShape::Plain | BlipShape::Allegiance | BlipShape::Threat => pen.stroke(),
        }
    }
    pen.set_global_alpha(1.0);
    if let Some(blip) = blips.iter().find(|blip| Some(blip.guid) == selection) {
        pen.set_stroke_style_str(css(blip.colour));
        pen.set_line_width(LINE);
        pen.begin_path();
        add_circle(pen, on_canvas(blip), BLIP * 2.1);
        pen.stroke();
    }
    draw_arrow(pen, DVec2::ZERO, 0.0, 11.0);
}

fn draw_compass(pen: &Pen, heading: f64) {
    let middle_of = |step: u8| bearing(f64::from(step) * 22.5 - heading) * (HALF + FIELD) / 2.0;
    pen.begin_path();
    for step in (0..16).filter(|step| step % 4 != 0) {
        let at = middle_of(step);
        let reach = at.normalize() * if step % 2 == 0 { 7.0 } else { 3.0 };
        add_outline(pen, &[at - reach, at + reach]);
    }
    pen.set_stroke_style_str("#8a7750");
    pen.set_line_width(2.5);
    pen.stroke();

    pen.set_line_width(3.5);
    for (quarter, letter) in (0..).zip(LETTERS) {
        let at = middle_of(4 * quarter);
        pen.begin_path();
        letter.iter().for_each(|&(x, y)| pen.line_to(at.x + f64::from(x), at.y + f64::from(y)));
        pen.set_stroke_style_str(if quarter == 0 { "#ff9d6a" } else { "#e0d2b0" });
        pen.stroke();
    }
}

fn on_canvas(blip: &Blip) -> DVec2 {
    blip.at.as_dvec2() * dvec2(FIELD, -FIELD)
}

fn add_shape(pen: &Pen, at: DVec2, shape: BlipShape) {
    let corner = |degrees| at + bearing(degrees) * BLIP * 1.4;
    match shape {
        // A very short line with round ends is a dot, and far cheaper than an arc.
        BlipShape::Plain => {
            pen.move_to(at.x, at.y);
            pen.line_to(at.x + 0.1, at.y);
        }
        BlipShape::Allegiance => add_outline(pen, &[45.0, 135.0, 225.0, 315.0].map(corner)),
        BlipShape::Threat => {
            add_outline(pen, &[45.0, 225.0].map(corner));
            add_outline(pen, &[135.0, 315.0].map(corner));
        }
        BlipShape::Leader => add_outline(pen, &[0.0, 120.0, 240.0].map(corner)),
        BlipShape::Fellow => add_outline(pen, &[60.0, 180.0, 300.0].map(corner)),
    }
}
