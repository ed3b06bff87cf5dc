//! A renderer that draws to memory, for the tests and the `snapshot` example.

use std::{error::Error, fs::File, io::BufWriter, path::Path};

use glam::{Quat, Vec3};
use portalspace_base::{
    CellId, Position,
    scene::{Camera, Scene},
};
use portalspace_dat::Library;
use portalspace_render::{Gpu, Quality, Renderer, wgpu};

pub(crate) struct Studio {
    pub renderer: Renderer,
    pub library: Library,
    gpu: Gpu,
    target: wgpu::Texture,
}

/// Red, green and blue, top row first.
#[derive(Clone, PartialEq)]
pub(crate) struct Picture {
    pub size: [u32; 2],
    pub pixels: Vec<[u8; 3]>,
}

pub(crate) fn open_gpu() -> Result<Gpu, String> {
    let options = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    pollster::block_on(Gpu::new(&wgpu::Instance::new(options), None)).map_err(|why| {
        format!("{why}. With no GPU, install lavapipe (Debian's package mesa-vulkan-drivers).")
    })
}

impl Studio {
    pub(crate) fn new(gpu: Gpu, library: Library, size: [u32; 2], quality: Quality) -> Self {
        let target = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: gpu.format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        let renderer = Renderer::new(&gpu, size, quality);
        Self { renderer, library, gpu, target }
    }

    /// An empty scene at noon. The compass heading and the pitch upwards are in degrees.
    pub(crate) fn scene(&self, cell: CellId, eye: Vec3, heading: f32, pitch: f32) -> Scene {
        let mut position = Position::new(cell, eye, heading);
        position.frame.rotation *= Quat::from_rotation_x(pitch.to_radians());
        let aspect = self.target.width() as f32 / self.target.height() as f32;
        let camera = Camera { position, aspect, ..Camera::default() };
        Scene { camera, time_of_day: Some(0.5), ..Scene::default() }
    }

    /// Lets time pass in tenths of a second, with everything loaded as soon as it is wanted.
    pub(crate) fn wait(&mut self, scene: &mut Scene, seconds: f64) {
        for _ in 0..(seconds * 10.0).round() as u32 {
            self.renderer.load_all(scene, &self.library);
            scene.server_time += 0.1;
        }
    }

    /// Loads all that the scene needs, and draws it.
    pub(crate) fn shoot(&mut self, scene: &Scene) -> Picture {
        self.renderer.load_all(scene, &self.library);
        self.draw(scene)
    }

    pub(crate) fn draw(&mut self, scene: &Scene) -> Picture {
        self.renderer.draw(scene, &self.target.create_view(&Default::default()));

        let (device, size) = (&self.gpu.device, self.target.size());
        let stride = (size.width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(stride * size.height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let mut encoder = device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(self.target.as_image_copy(), destination, size);
        self.gpu.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |mapped| mapped.expect("mapping the picture"));
        device.poll(wgpu::PollType::wait_indefinitely()).expect("waiting for the picture");
        let bytes = buffer.get_mapped_range(..).expect("reading the picture");
        let rows = bytes.chunks(stride as usize).map(|row| &row[..size.width as usize * 4]);
        let pixels = rows.flat_map(|row| row.as_chunks().0).map(|&[r, g, b, _]| [r, g, b]);
        Picture { size: [size.width, size.height], pixels: pixels.collect() }
    }
}

impl Picture {
    pub(crate) fn save(&self, path: &Path) -> Result<(), Box<dyn Error>> {
        let file = File::create(path).map_err(|why| format!("{}: {why}", path.display()))?;
        let mut encoder = png::Encoder::new(BufWriter::new(file), self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        Ok(encoder.write_header()?.write_image_data(self.pixels.as_flattened())?)
    }
}
