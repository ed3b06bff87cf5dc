//! The GPU's copy of a batch: in storage buffers, or on WebGL2, which has none, in textures.

use wgpu::{BufferUsages, TextureFormat};

use super::{buffer, texture_binding};
use crate::{frame::Batch, store::table::Table};

/// How many storage buffers the lists take.
pub(crate) const STORAGE_BUFFERS: u32 = 3;
const FIRST_BYTES: usize = 8 << 10;

pub(super) struct Lists {
    /// Instances, strips and entries.
    pub lists: [List; STORAGE_BUFFERS as usize],
    generation: Option<u32>,
}

pub(super) enum List {
    Buffer(wgpu::Buffer),
    Table(Table),
}

impl Lists {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        let list = |format| match has_storage(device) {
            true => List::Buffer(buffer(device, BufferUsages::STORAGE, FIRST_BYTES)),
            false => List::Table(Table::new(device, format, 1)),
        };
        let formats =
            [TextureFormat::Rgba32Uint, TextureFormat::Rgba32Uint, TextureFormat::R32Uint];
        Self { lists: formats.map(list), generation: None }
    }

    pub(super) fn binding_type(device: &wgpu::Device) -> wgpu::BindingType {
        match has_storage(device) {
            true => wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: true },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            false => texture_binding(wgpu::TextureSampleType::Uint),
        }
    }

    /// The functions through which the shaders read them.
    pub(super) fn shader(device: &wgpu::Device) -> &'static str {
        match has_storage(device) {
            true => include_str!("../shaders/lists_in_buffers.wgsl"),
            false => include_str!("../shaders/lists_in_textures.wgsl"),
        }
    }

    /// Copies what has changed, and says whether any list had to be replaced by a larger one.
    pub(super) fn upload(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        batch: &Batch,
        moves: bool,
    ) -> bool {
        let is_new = self.generation.replace(batch.generation) != Some(batch.generation);
        let changes = [
            (is_new || moves).then_some(bytemuck::cast_slice(&batch.instances)),
            is_new.then_some(bytemuck::cast_slice(&batch.strips)),
            is_new.then_some(bytemuck::cast_slice(&batch.entries)),
        ];
        let mut grown = false;
        for (list, bytes) in self.lists.iter_mut().zip(changes) {
            if let Some(bytes @ [_, ..]) = bytes {
                grown |= list.write(device, queue, bytes);
            }
        }
        grown
    }
}

impl List {
    pub(super) fn resource(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Buffer(buffer) => buffer.as_entire_binding(),
            Self::Table(table) => wgpu::BindingResource::TextureView(&table.view),
        }
    }

    /// Says whether it had to grow.
    fn write(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, bytes: &[u8]) -> bool {
        match self {
            Self::Buffer(own) => {
                let too_small = own.size() < bytes.len() as u64;
                if too_small {
                    *own = buffer(device, BufferUsages::STORAGE, bytes.len().next_power_of_two());
                }
                queue.write_buffer(own, 0, bytes);
                too_small
            }
            Self::Table(table) => {
                let grown = table.grow(device, bytes.len());
                table.write(queue, 0, bytes);
                grown
            }
        }
    }
}

fn has_storage(device: &wgpu::Device) -> bool {
    device.limits().max_storage_buffers_per_shader_stage >= STORAGE_BUFFERS
}
