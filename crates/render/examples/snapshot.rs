//! Draws one view of a set of data files to a PNG, with no browser and no server.

#[path = "../tests/pictures/studio.rs"]
mod studio;

use std::{error::Error, path::PathBuf, process::ExitCode, sync::Arc};

use clap::Parser;
use glam::Vec3;
use portalspace_base::{
    CellId, Frame, Guid, Position, RecordId,
    scene::{Emphasis, Look, Object},
};
use portalspace_dat::{Animation, Library, open_folder};
use portalspace_render::Quality;
use studio::{Studio, open_gpu};

#[derive(Parser)]
#[command(about = "Draws one view of a set of data files")]
struct Options {
    /// The folder with the data files.
    data: PathBuf,
    /// The PNG to write.
    out: PathBuf,
    /// CELL,X,Y,Z,HEADING, with the cell in hex. Out of doors, any cell of the landblock will do.
    #[arg(long, value_parser = position)]
    camera: Position,
    /// Degrees upwards.
    #[arg(long, default_value_t = 0.0, allow_negative_numbers = true)]
    pitch: f32,
    /// 0 is midnight, 0.5 noon.
    #[arg(long, default_value_t = 0.5)]
    time: f32,
    /// SETUP[:ANIMATION:POSE],CELL,X,Y,Z,HEADING, with the ids in hex. May be repeated.
    #[arg(long = "object", value_parser = prop)]
    objects: Vec<Prop>,
    /// Seconds for which effects run first.
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u8).range(..=60))]
    wait: u8,
    #[arg(long, default_value_t = 960, value_parser = clap::value_parser!(u32).range(1..=4096))]
    width: u32,
    #[arg(long, default_value_t = 540, value_parser = clap::value_parser!(u32).range(1..=4096))]
    height: u32,
    #[arg(long, default_value_t = Quality::High)]
    quality: Quality,
}

#[derive(Clone)]
struct Prop {
    setup: RecordId,
    pose: Option<(RecordId, usize)>,
    position: Position,
}

fn main() -> ExitCode {
    match run(Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(why) => {
            eprintln!("error: {why}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: Options) -> Result<(), Box<dyn Error>> {
    let library = Library::new(open_folder(&options.data)?.files);
    let size = [options.width, options.height];
    let mut studio = Studio::new(open_gpu()?, library, size, options.quality);
    let Position { cell, frame } = options.camera;
    let mut scene = studio.scene(cell, frame.origin, frame.heading(), options.pitch);
    scene.time_of_day = Some(options.time);
    for (guid, Prop { setup, pose, position }) in (1..).map(Guid).zip(options.objects) {
        let first_part = scene.parts.len();
        if let Some((id, index)) = pose {
            let animation =
                studio.library.get::<Animation>(id).map_err(|why| format!("{id}: {why}"))?;
            let pose = animation.poses.get(index).ok_or(format!("{id} has no pose {index}"))?;
            scene.parts.extend(&pose.parts);
        }
        scene.objects.push(Object {
            guid,
            look: Arc::new(Look { setup, ..Look::default() }),
            cell: position.cell,
            frame: position.frame_in(cell.landblock()),
            scale: 1.0,
            parts: first_part..scene.parts.len(),
            translucency: 0.0,
            emphasis: Emphasis::None,
        });
    }
    studio.wait(&mut scene, options.wait.into());
    studio.shoot(&scene).save(&options.out)?;
    println!("{:?}", studio.renderer.stats());
    Ok(())
}

fn position(text: &str) -> Result<Position, String> {
    let [cell, x, y, z, heading] = text.split(',').collect::<Vec<_>>()[..] else {
        return Err("expected CELL,X,Y,Z,HEADING".into());
    };
    let [x, y, z, heading] = [x, y, z, heading].map(|field| {
        let number = field.parse().ok().filter(|number: &f32| number.is_finite());
        number.ok_or(format!("{field:?} is not a number"))
    });
    let frame = Frame::facing(Vec3::new(x?, y?, z?), heading?);
    Ok(Position { cell: CellId(hex(cell)?), frame })
}

fn prop(text: &str) -> Result<Prop, String> {
    let (model, place) = text.split_once(',').ok_or("expected SETUP,CELL,X,Y,Z,HEADING")?;
    let (setup, pose) = match model.split(':').collect::<Vec<_>>()[..] {
        [setup] => (setup, None),
        [setup, animation, index] => {
            let index = index.parse().map_err(|_| format!("{index:?} is not a pose's number"))?;
            (setup, Some((RecordId(hex(animation)?), index)))
        }
        _ => return Err("expected SETUP or SETUP:ANIMATION:POSE".into()),
    };
    Ok(Prop { setup: RecordId(hex(setup)?), pose, position: position(place)? })
}

fn hex(text: &str) -> Result<u32, String> {
    u32::from_str_radix(text.trim_start_matches("0x"), 16)
        .map_err(|_| format!("{text:?} is not an id in hex"))
}
