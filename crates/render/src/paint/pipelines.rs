//! The render pipelines, each compiled ahead or else when first used.

use std::cell::OnceCell;

use wgpu::{CompareFunction as Compare, StencilOperation};

use super::lists::Lists;
use crate::{frame::FlatVertex, quality::Settings};

pub(super) const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth24PlusStencil8;
pub(super) const SHADOW_DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth16Unorm;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pipeline {
    Solid,
    SolidIndexed,
    Cutout,
    CutoutIndexed,
    Blended,
    BlendedIndexed,
    Terrain,
    Sky,
    Weather,
    Caster,
    CasterCutout,
    /// Writes a doorway's depth, and the stencil reference, where the doorway can be seen.
    Seal,
    /// Overwrites depth wherever the stencil allows.
    Punch,
    Lines,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Variant {
    PixelLit,
    /// It has no stencil test, which a software renderer would pay for at every pixel.
    VertexLit,
    VertexLitInDoorways,
}

impl Pipeline {
    #[rustfmt::skip]
    const ALL: [Self; 14] = {
        use Pipeline::*;
        [
            Solid, SolidIndexed, Cutout, CutoutIndexed, Blended, BlendedIndexed, Terrain, Sky,
            Weather, Caster, CasterCutout, Seal, Punch, Lines,
        ]
    };

    pub(super) fn is_caster(self) -> bool {
        matches!(self, Self::Caster | Self::CasterCutout)
    }

    /// The variants that frames may ask for.
    fn variants(self, frugal: bool) -> &'static [Variant] {
        use Pipeline::*;
        let count = match self {
            _ if !frugal => 1,
            Caster | CasterCutout => 0,
            Sky | Weather | Seal | Punch | Lines => 1,
            Terrain => 2,
            Solid | SolidIndexed | Cutout | CutoutIndexed | Blended | BlendedIndexed => 3,
        };
        &[Variant::PixelLit, Variant::VertexLit, Variant::VertexLitInDoorways][..count]
    }
}

pub(super) struct Pipelines {
    device: wgpu::Device,
    format: wgpu::TextureFormat,
    settings: Settings,
    world: wgpu::ShaderModule,
    flat: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    made: [[OnceCell<wgpu::RenderPipeline>; 3]; Pipeline::ALL.len()],
}

impl Pipelines {
    pub(super) fn new(
        device: &wgpu::Device,
        format: wgpu::TextureFormat,
        settings: &Settings,
        groups: [&wgpu::BindGroupLayout; 2],
    ) -> Self {
        let module = |source: String| {
            device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source: wgpu::ShaderSource::Wgsl(source.into()),
            })
        };
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &groups.map(Some),
            ..Default::default()
        });
        Self {
            device: device.clone(),
            format,
            settings: *settings,
            world: module(world_source(device, settings)),
            flat: module(include_str!("../shaders/flat.wgsl").to_owned()),
            layout,
            made: Default::default(),
        }
    }

    pub(super) fn get(&self, pipeline: Pipeline, variant: Variant) -> &wgpu::RenderPipeline {
        self.made[pipeline as usize][variant as usize].get_or_init(|| self.make(pipeline, variant))
    }

    pub(super) fn next_unmade(&self) -> Option<(Pipeline, Variant)> {
        Pipeline::ALL.into_iter().find_map(|pipeline| {
            let made = &self.made[pipeline as usize];
            let mut variants = pipeline.variants(self.settings.frugal).iter();
            Some((pipeline, *variants.find(|&&it| made[it as usize].get().is_none())?))
        })
    }

    fn make(&self, pipeline: Pipeline, variant: Variant) -> wgpu::RenderPipeline {
        use Pipeline::*;
        let lit = if variant == Variant::PixelLit { "" } else { "lit_" };
        let mesh = |fragment| (format!("{lit}mesh_vertex"), Some(format!("{lit}{fragment}")));
        let (vertex, fragment) = match pipeline {
            Solid => mesh("direct_surface"),
            SolidIndexed => mesh("indexed_surface"),
            Blended => mesh("direct_blended"),
            BlendedIndexed => mesh("indexed_blended"),
            Cutout => mesh("direct_cutout"),
            CutoutIndexed => mesh("indexed_cutout"),
            Terrain => (format!("{lit}terrain_vertex"), Some(format!("{lit}terrain_surface"))),
            Sky => ("sky_vertex".into(), Some("sky_surface".into())),
            Weather => ("sky_vertex".into(), Some("weather_surface".into())),
            Caster => ("caster_vertex".into(), None),
            CasterCutout => ("caster_vertex".into(), Some("caster_cutout".into())),
            Seal | Punch | Lines => ("flat_vertex".into(), Some("flat_surface".into())),
        };
        let flat = matches!(pipeline, Seal | Punch | Lines);
        let caster = pipeline.is_caster();
        let see_through = matches!(pipeline, Blended | BlendedIndexed | Sky | Weather | Lines);
        let module = if flat { &self.flat } else { &self.world };

        let corners = [Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<FlatVertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Unorm8x4],
        })];
        let target = [Some(wgpu::ColorTargetState {
            format: self.format,
            blend: (flat || see_through).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            // The target stays opaque, whatever a browser would make of its alpha.
            write_mask: wgpu::ColorWrites::COLOR,
        })];
        let samples = if caster { 1 } else { self.settings.samples() };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&format!("{pipeline:?}")),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(&vertex),
                compilation_options: Default::default(),
                buffers: if flat { &corners } else { &[] },
            },
            primitive: wgpu::PrimitiveState {
                topology: match pipeline {
                    Lines => wgpu::PrimitiveTopology::LineList,
                    _ => wgpu::PrimitiveTopology::TriangleList,
                },
                cull_mode: (!flat && !caster).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: Some(if caster {
                caster_depth()
            } else {
                depth(pipeline, variant, !see_through)
            }),
            multisample: wgpu::MultisampleState {
                count: samples,
                alpha_to_coverage_enabled: samples > 1
                    && matches!(pipeline, Cutout | CutoutIndexed),
                ..Default::default()
            },
            fragment: fragment.as_deref().map(|name| wgpu::FragmentState {
                module,
                entry_point: Some(name),
                compilation_options: Default::default(),
                targets: if caster { &[] } else { &target },
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// A stencil reference of 0 draws everywhere, and one of 1 only in doorways marked by `Seal`.
fn depth(pipeline: Pipeline, variant: Variant, writes: bool) -> wgpu::DepthStencilState {
    let (compare, pass_op) = match pipeline {
        Pipeline::Seal => (Compare::Always, StencilOperation::Replace),
        Pipeline::Terrain | Pipeline::Sky | Pipeline::Weather => {
            (Compare::Always, StencilOperation::Keep)
        }
        _ if variant == Variant::VertexLit => (Compare::Always, StencilOperation::Keep),
        _ => (Compare::LessEqual, StencilOperation::Keep),
    };
    let face = wgpu::StencilFaceState { compare, pass_op, ..wgpu::StencilFaceState::IGNORE };
    wgpu::DepthStencilState {
        format: DEPTH,
        depth_write_enabled: Some(writes),
        depth_compare: Some(match pipeline {
            Pipeline::Punch | Pipeline::Weather | Pipeline::Lines => Compare::Always,
            _ => Compare::LessEqual,
        }),
        stencil: wgpu::StencilState { front: face, back: face, read_mask: 1, write_mask: 1 },
        bias: Default::default(),
    }
}

fn caster_depth() -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: SHADOW_DEPTH,
        depth_write_enabled: Some(true),
        depth_compare: Some(Compare::Less),
        stencil: Default::default(),
        bias: wgpu::DepthBiasState { constant: 3, slope_scale: 1.5, clamp: 0.0 },
    }
}

fn world_source(device: &wgpu::Device, settings: &Settings) -> String {
    [
        include_str!("../shaders/common.wgsl"),
        Lists::shader(device),
        include_str!("../shaders/mesh.wgsl"),
        include_str!("../shaders/terrain.wgsl"),
        if settings.frugal { "const FRUGAL = true;" } else { "const FRUGAL = false;" },
    ]
    .concat()
}
