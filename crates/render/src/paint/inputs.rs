//! What the shaders read besides pages: a frame's lists, copied to the GPU, and the samplers.

use wgpu::{BindingResource as Resource, BufferUsages, TextureSampleType as Sample};

use super::{
    attachment, buffer,
    lists::{List, Lists},
    pipelines::SHADOW_DEPTH,
    texture_binding,
};
use crate::{
    assets::{CLUSTER_QUADS, CLUSTER_VERTICES},
    frame::{BATCHES, Globals, Plan},
    quality::Settings,
    store::Memory,
};

pub(super) const INDICES_AN_ENTRY: u32 = CLUSTER_QUADS * 6;
const INDEX_BYTES_AN_ENTRY: u32 = INDICES_AN_ENTRY * 4;
/// The indices are written a few at a time, since wasm never gives memory back.
const ENTRIES_A_WRITE: u32 = 2048;

pub(super) struct Inputs {
    pub layout: wgpu::BindGroupLayout,
    pub shadow_map: wgpu::TextureView,
    /// Two triangles for every four vertices, enough for the longest list of entries.
    pub quad_indices: wgpu::Buffer,
    pub flat_vertices: wgpu::Buffer,
    no_shadow_map: wgpu::TextureView,
    globals: wgpu::Buffer,
    /// For each of the plan's batches.
    lists: [Lists; BATCHES],
    /// Likewise, and then by [`Phase`].
    bindings: [Option<[wgpu::BindGroup; 2]>; BATCHES],
    samplers: [wgpu::Sampler; 3],
}

/// The passes need bindings of their own, since none can read the shadow map while it draws it.
#[derive(Clone, Copy)]
pub(super) enum Phase {
    Shadows,
    Main,
}

impl Inputs {
    pub(super) fn new(
        device: &wgpu::Device,
        settings: &Settings,
        anisotropic: bool,
        layout: wgpu::BindGroupLayout,
    ) -> Self {
        let filtering = |address, anisotropy: u16| wgpu::SamplerDescriptor {
            address_mode_u: address,
            address_mode_v: address,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: match anisotropy {
                1 => wgpu::MipmapFilterMode::Nearest,
                _ => wgpu::MipmapFilterMode::Linear,
            },
            anisotropy_clamp: if anisotropic { anisotropy } else { 1 },
            ..Default::default()
        };
        let samplers = [
            wgpu::SamplerDescriptor {
                compare: Some(wgpu::CompareFunction::LessEqual),
                ..filtering(wgpu::AddressMode::ClampToEdge, 1)
            },
            filtering(wgpu::AddressMode::Repeat, settings.anisotropy),
            filtering(wgpu::AddressMode::ClampToEdge, settings.anisotropy),
        ];
        let sampled = wgpu::TextureUsages::TEXTURE_BINDING;
        Self {
            layout,
            shadow_map: attachment(device, SHADOW_DEPTH, [settings.shadow_side; 2], 1, sampled),
            no_shadow_map: attachment(device, SHADOW_DEPTH, [1, 1], 1, sampled),
            quad_indices: buffer(device, BufferUsages::INDEX, 4),
            flat_vertices: buffer(device, BufferUsages::VERTEX, 1 << 14),
            globals: buffer(device, BufferUsages::UNIFORM, size_of::<Globals>()),
            lists: std::array::from_fn(|_| Lists::new(device)),
            bindings: Default::default(),
            samplers: samplers.map(|sampler| device.create_sampler(&sampler)),
        }
    }

    pub(super) fn bindings(&self, phase: Phase) -> [Option<&wgpu::BindGroup>; BATCHES] {
        self.bindings.each_ref().map(|both| Some(&both.as_ref()?[phase as usize]))
    }

    /// Copies what has changed in the plan's lists, first growing whatever is too small for them.
    pub(super) fn upload(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        memory: &Memory,
        plan: &Plan,
    ) {
        for (number, (batch, moves)) in plan.batches().into_iter().enumerate() {
            let grown = self.lists[number].upload(device, queue, batch, moves);
            if grown || self.bindings[number].is_none() {
                let bind = |map| self.bind(device, memory, &self.lists[number], map);
                self.bindings[number] = Some([&self.no_shadow_map, &self.shadow_map].map(bind));
            }
            let entries = batch.entries.len() as u32;
            if self.quad_indices.size() < u64::from(entries * INDEX_BYTES_AN_ENTRY) {
                let room = (entries + entries / 2).next_multiple_of(ENTRIES_A_WRITE);
                self.quad_indices =
                    buffer(device, BufferUsages::INDEX, (room * INDEX_BYTES_AN_ENTRY) as usize);
                self.fill_indices(queue);
            }
        }
        let flat: &[u8] = bytemuck::cast_slice(&plan.flat.vertices);
        if self.flat_vertices.size() < flat.len() as u64 {
            self.flat_vertices = buffer(device, BufferUsages::VERTEX, flat.len() * 2);
        }
        if !flat.is_empty() {
            queue.write_buffer(&self.flat_vertices, 0, flat);
        }
        queue.write_buffer(&self.globals, 0, bytemuck::bytes_of(&plan.globals));
    }

    fn fill_indices(&self, queue: &wgpu::Queue) {
        let quads = 0..ENTRIES_A_WRITE * CLUSTER_QUADS;
        let mut row: Vec<u32> =
            quads.flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| quad * 4 + corner)).collect();
        for offset in (0..self.quad_indices.size()).step_by(size_of_val(&*row)) {
            queue.write_buffer(&self.quad_indices, offset, bytemuck::cast_slice(&row));
            row.iter_mut().for_each(|index| *index += ENTRIES_A_WRITE * CLUSTER_VERTICES);
        }
    }

    fn bind(
        &self,
        device: &wgpu::Device,
        memory: &Memory,
        lists: &Lists,
        shadow_map: &wgpu::TextureView,
    ) -> wgpu::BindGroup {
        let views = [&memory.vertices.view, &memory.palettes.view, shadow_map];
        let resources = std::iter::once(self.globals.as_entire_binding())
            .chain(views.map(Resource::TextureView))
            .chain(self.samplers.iter().map(Resource::Sampler))
            .chain(lists.lists.iter().map(List::resource));
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("frame"),
            layout: &self.layout,
            entries: &entries,
        })
    }
}

/// Group 0 of `common.wgsl`.
pub(super) fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    use wgpu::{BindingType, SamplerBindingType as Sampler, ShaderStages as Stages};
    let uniform = BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let list = (Stages::VERTEX, Lists::binding_type(device));
    let bindings = [
        (Stages::VERTEX_FRAGMENT, uniform),
        (Stages::VERTEX, texture_binding(Sample::Uint)),
        (Stages::FRAGMENT, texture_binding(Sample::Float { filterable: false })),
        (Stages::FRAGMENT, texture_binding(Sample::Depth)),
        (Stages::FRAGMENT, BindingType::Sampler(Sampler::Comparison)),
        (Stages::FRAGMENT, BindingType::Sampler(Sampler::Filtering)),
        (Stages::FRAGMENT, BindingType::Sampler(Sampler::Filtering)),
        list,
        list,
        list,
    ];
    let entries: Vec<_> = (0..)
        .zip(bindings)
        .map(|(binding, (visibility, ty))| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty,
            count: None,
        })
        .collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some("frame"),
        entries: &entries,
    })
}
