//! Turns a frame's [`Plan`] into GPU commands.

mod inputs;
mod lists;
mod pipelines;

use std::ops::Range;

use glam::Vec2;
use inputs::{INDICES_AN_ENTRY, Inputs, Phase};
pub(crate) use lists::STORAGE_BUFFERS;
use pipelines::{DEPTH, Pipeline, Pipelines, Variant};

use crate::{
    Gpu,
    frame::{BATCHES, BatchMode, Draw, Kind, Layer, Lighting, Plan, Rect},
    gpu::drawable,
    quality::Settings,
    store::{Memory, Pages},
};

pub(crate) struct Painter {
    device: wgpu::Device,
    queue: wgpu::Queue,
    format: wgpu::TextureFormat,
    anisotropic: bool,
    settings: Settings,
    pub size: [u32; 2],
    inputs: Inputs,
    pipelines: Pipelines,
    /// Made at the first frame of each size.
    targets: Option<Targets>,
}

struct Targets {
    depth: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
}

/// What a frame cost.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub draw_calls: u32,
    pub triangles: u32,
}

impl Painter {
    pub(crate) fn new(gpu: &Gpu, size: [u32; 2], settings: Settings, memory: &Memory) -> Self {
        let &Gpu { ref device, ref queue, format, anisotropic, .. } = gpu;
        let inputs = Inputs::new(device, &settings, anisotropic, inputs::layout(device));
        let groups = [&inputs.layout, &memory.pages.layout];
        Self {
            pipelines: Pipelines::new(device, format, &settings, groups),
            device: device.clone(),
            queue: queue.clone(),
            format,
            anisotropic,
            settings,
            size: drawable(device, size),
            inputs,
            targets: None,
        }
    }

    pub(crate) fn set_settings(&mut self, settings: Settings, memory: &Memory) {
        let layout = self.inputs.layout.clone();
        self.inputs = Inputs::new(&self.device, &settings, self.anisotropic, layout);
        if std::mem::replace(&mut self.settings, settings).frugal != settings.frugal {
            let groups = [&self.inputs.layout, &memory.pages.layout];
            self.pipelines = Pipelines::new(&self.device, self.format, &settings, groups);
            self.targets = None;
        }
    }

    /// Draws one triangle into one pixel with a pipeline that is not yet made, since some drivers
    /// finish compiling only then. Says whether there was such a pipeline.
    pub(crate) fn compile_ahead(&mut self, plan: &Plan, memory: &Memory) -> bool {
        let Some((pipeline, variant)) = self.pipelines.next_unmade() else { return false };
        let pixel = attachment(&self.device, self.format, [1, 1], 1, wgpu::TextureUsages::empty());
        let own = (std::mem::replace(&mut self.size, [1, 1]), self.targets.take());
        let shadows = pipeline.is_caster();
        self.submit(plan, memory, &pixel, shadows, &|pass, phase| {
            if shadows == matches!(phase, Phase::Shadows) {
                pass.choose(pipeline, variant);
                pass.raw.draw(0..3, 0..1);
            }
        });
        (self.size, self.targets) = own;
        true
    }

    pub(crate) fn resize(&mut self, size: [u32; 2]) {
        let size = drawable(&self.device, size);
        if size != self.size {
            (self.size, self.targets) = (size, None);
        }
    }

    /// Sends off uploads when no frame is drawn.
    pub(crate) fn flush(&self) {
        self.queue.submit([]);
    }

    pub(crate) fn paint(
        &mut self,
        plan: &Plan,
        memory: &Memory,
        view: &wgpu::TextureView,
    ) -> Tally {
        let (size, shadows) = (self.size, !self.settings.frugal && plan.sight.outdoors.is_some());
        self.submit(plan, memory, view, shadows, &|pass, phase| match phase {
            Phase::Shadows => pass.opaque(Layer::Shadow),
            Phase::Main => pass.world(size),
        })
    }

    /// Submits the shadow pass if it is wanted and then the main one, each filled by `draw`.
    fn submit(
        &mut self,
        plan: &Plan,
        memory: &Memory,
        view: &wgpu::TextureView,
        shadows: bool,
        draw: &dyn Fn(&mut Pass<'_>, Phase),
    ) -> Tally {
        self.inputs.upload(&self.device, &self.queue, memory, plan);
        let samples = self.settings.samples();
        let make = |format| {
            attachment(&self.device, format, self.size, samples, wgpu::TextureUsages::empty())
        };
        let targets = self.targets.get_or_insert_with(|| Targets {
            depth: make(DEPTH),
            multisampled: (samples > 1).then(|| make(self.format)),
        });
        let mut tally = Tally::default();
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut run = |passing: &wgpu::RenderPassDescriptor<'_>, phase| {
            let mut raw = encoder.begin_render_pass(passing);
            let bindings = self.inputs.bindings(phase);
            raw.set_bind_group(0, bindings[0], &[]);
            raw.set_bind_group(1, memory.pages.binding(0), &[]);
            raw.set_index_buffer(self.inputs.quad_indices.slice(..), wgpu::IndexFormat::Uint32);
            raw.set_vertex_buffer(0, self.inputs.flat_vertices.slice(..));
            let (pipelines, pages, tally) = (&self.pipelines, &memory.pages, &mut tally);
            let mut pass = Pass {
                raw,
                plan,
                pipelines,
                pages,
                bindings,
                tally,
                current: None,
                bound: 0,
                page: pages.binding(0),
            };
            draw(&mut pass, phase);
        };

        if shadows {
            let shadows = wgpu::RenderPassDescriptor {
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: &self.inputs.shadow_map,
                    depth_ops: Some(cleared(1.0, true)),
                    stencil_ops: None,
                }),
                ..Default::default()
            };
            run(&shadows, Phase::Shadows);
        }

        let [r, g, b] = plan.background.as_dvec3().to_array();
        let main = wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: targets.multisampled.as_ref().unwrap_or(view),
                depth_slice: None,
                resolve_target: targets.multisampled.is_some().then_some(view),
                ops: cleared(wgpu::Color { r, g, b, a: 1.0 }, targets.multisampled.is_none()),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &targets.depth,
                depth_ops: Some(cleared(1.0, false)),
                stencil_ops: Some(cleared(0, false)),
            }),
            ..Default::default()
        };
        run(&main, Phase::Main);
        self.queue.submit([encoder.finish()]);
        tally
    }
}

struct Pass<'a> {
    raw: wgpu::RenderPass<'a>,
    plan: &'a Plan,
    pipelines: &'a Pipelines,
    pages: &'a Pages,
    /// For each of the plan's batches.
    bindings: [Option<&'a wgpu::BindGroup>; BATCHES],
    tally: &'a mut Tally,
    current: Option<(Pipeline, Variant)>,
    /// The batch whose binding is set.
    bound: usize,
    page: &'a wgpu::BindGroup,
}

impl Pass<'_> {
    /// Indoors and outdoors overlap in the game's data: hills run through cellars. So each is drawn
    /// over the other with its depth wiped, and they meet only at doorways.
    fn world(&mut self, size: [u32; 2]) {
        let flat = &self.plan.flat;
        if let Some(window) = self.plan.sight.outdoors {
            self.scissor(window, size);
            self.opaque(Layer::Outdoors);
            self.draws(Layer::Outdoors, &[Kind::Terrain]);
            // A software renderer shades a pixel before it tests its depth and stencil, so what
            // cannot show is cut off beforehand.
            if let Some(sky) = window.overlap(self.plan.above_horizon) {
                self.scissor(sky, size);
                self.draws(Layer::Outdoors, &[Kind::Sky]);
            }
            if let Some(doorways) = self.plan.sight.entrances {
                self.scissor(doorways, size);
                self.raw.set_stencil_reference(1);
                self.flat(Pipeline::Seal, &flat.entrances);
                self.flat(Pipeline::Punch, &flat.punches);
                self.opaque(Layer::Beyond);
                self.see_through(Layer::Beyond);
                self.raw.set_stencil_reference(0);
            }
            self.scissor(window, size);
            self.flat(Pipeline::Seal, &flat.shades);
            self.draws(Layer::Outdoors, &[Kind::Weather]);
            self.see_through(Layer::Outdoors);
            self.flat(Pipeline::Punch, &flat.wipe);
            self.flat(Pipeline::Seal, &flat.exits);
            self.scissor(Rect::SCREEN, size);
        }
        self.opaque(Layer::Here);
        self.see_through(Layer::Here);
        self.flat(Pipeline::Lines, &flat.lines);
    }

    fn opaque(&mut self, layer: Layer) {
        self.draws(layer, &[Kind::Solid, Kind::Cutout]);
    }

    /// Glows go over what is blended.
    fn see_through(&mut self, layer: Layer) {
        self.draws(layer, &[Kind::Blended, Kind::Additive]);
    }

    fn draws(&mut self, layer: Layer, kinds: &[Kind]) {
        for &kind in kinds {
            for (number, (batch, _)) in self.plan.batches().into_iter().enumerate() {
                let draws = batch.draws(layer, kind);
                if !draws.is_empty() && std::mem::replace(&mut self.bound, number) != number {
                    self.raw.set_bind_group(0, self.bindings[number], &[]);
                }
                draws.iter().for_each(|draw| self.draw(draw));
            }
        }
    }

    fn draw(&mut self, Draw { style, entries }: &Draw) {
        let by_page = |direct, indexed| match self.pages.is_indexed(style.page) {
            true => indexed,
            false => direct,
        };
        let pipeline = match (style.layer, style.kind) {
            (Layer::Shadow, Kind::Cutout) => Pipeline::CasterCutout,
            (Layer::Shadow, _) => Pipeline::Caster,
            (_, Kind::Solid) => by_page(Pipeline::Solid, Pipeline::SolidIndexed),
            (_, Kind::Cutout) => by_page(Pipeline::Cutout, Pipeline::CutoutIndexed),
            (_, Kind::Terrain) => Pipeline::Terrain,
            (_, Kind::Sky) => Pipeline::Sky,
            (_, Kind::Weather) => Pipeline::Weather,
            (_, Kind::Blended | Kind::Additive) => {
                by_page(Pipeline::Blended, Pipeline::BlendedIndexed)
            }
        };
        let variant = match (style.lighting, style.layer) {
            (Lighting::AtPixels, _) => Variant::PixelLit,
            (Lighting::AtVertices, Layer::Beyond) => Variant::VertexLitInDoorways,
            (Lighting::AtVertices, _) => Variant::VertexLit,
        };
        self.choose(pipeline, variant);
        let page = match style.kind {
            Kind::Terrain => self.pages.ground_binding(),
            _ => self.pages.binding(style.page),
        };
        // A renderer that draws part by part has a transform and a material to bind for each.
        if !std::ptr::eq(self.page, page) || self.plan.batch_mode == BatchMode::ByPart {
            self.raw.set_bind_group(1, page, &[]);
            self.page = page;
        }
        let indices = entries.start * INDICES_AN_ENTRY..entries.end * INDICES_AN_ENTRY;
        self.count(&indices);
        self.raw.draw_indexed(indices, 0, 0..1);
    }

    fn flat(&mut self, pipeline: Pipeline, vertices: &Range<u32>) {
        if !vertices.is_empty() {
            self.choose(pipeline, Variant::PixelLit);
            self.count(vertices);
            self.raw.draw(vertices.clone(), 0..1);
        }
    }

    fn choose(&mut self, pipeline: Pipeline, variant: Variant) {
        if self.current.replace((pipeline, variant)) != Some((pipeline, variant)) {
            self.raw.set_pipeline(self.pipelines.get(pipeline, variant));
        }
    }

    fn count(&mut self, corners: &Range<u32>) {
        self.tally.draw_calls += 1;
        self.tally.triangles += corners.len() as u32 / 3;
    }

    fn scissor(&mut self, window: Rect, size: [u32; 2]) {
        let size = glam::UVec2::from(size).as_vec2();
        let pixel = |x, y: f32| (Vec2::new(x, -y) * 0.5 + 0.5) * size;
        let start = pixel(window.min.x, window.max.y).floor().clamp(Vec2::ZERO, size);
        let extent = pixel(window.max.x, window.min.y).ceil().clamp(start, size) - start;
        self.raw.set_scissor_rect(start.x as u32, start.y as u32, extent.x as u32, extent.y as u32);
    }
}

fn cleared<V>(value: V, kept: bool) -> wgpu::Operations<V> {
    let store = if kept { wgpu::StoreOp::Store } else { wgpu::StoreOp::Discard };
    wgpu::Operations { load: wgpu::LoadOp::Clear(value), store }
}

fn buffer(device: &wgpu::Device, usage: wgpu::BufferUsages, size: usize) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: size as u64,
        usage: usage | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

fn texture_binding(sample_type: wgpu::TextureSampleType) -> wgpu::BindingType {
    let view_dimension = wgpu::TextureViewDimension::D2;
    wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

fn attachment(
    device: &wgpu::Device,
    format: wgpu::TextureFormat,
    size: [u32; 2],
    sample_count: u32,
    other_usage: wgpu::TextureUsages,
) -> wgpu::TextureView {
    let [width, height] = drawable(device, size);
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("attachment"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | other_usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    texture.create_view(&Default::default())
}
