//! Images on the GPU, as layers of a few square texture arrays. A page costs one draw call.

use wgpu::TextureFormat;

use super::table::{FreeList, texel_bytes, write_rectangle};
use crate::assets::{DETAIL_SIDE, MIN_SIDE, Texture};

/// Page 0 has no images; flat colours are drawn with it.
pub(crate) const MAX_PAGES: usize = 64;
const PAGE_BYTES: u32 = 16 << 20;
const MAX_LAYERS: u32 = 128;
/// Past this, new images lose their finest mip level.
const BUDGET_BYTES: u64 = 384 << 20;

pub(crate) struct Pages {
    device: wgpu::Device,
    pub layout: wgpu::BindGroupLayout,
    /// Stand-ins for the bindings that a page does not use.
    no_colours: Array,
    no_indices: Array,
    /// Bound with every page, where the terrain has its masks.
    details: Array,
    untextured: wgpu::BindGroup,
    pages: Vec<Option<Page>>,
    ground: Option<Ground>,
}

struct Page {
    array: Array,
    binding: wgpu::BindGroup,
    free: FreeList,
}

struct Ground {
    colours: Array,
    masks: Array,
    binding: wgpu::BindGroup,
}

impl Pages {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        let filtered = wgpu::TextureSampleType::Float { filterable: true };
        let kinds = [filtered, wgpu::TextureSampleType::Uint, filtered];
        let entries = [0, 1, 2].map(|binding| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty: wgpu::BindingType::Texture {
                sample_type: kinds[binding as usize],
                view_dimension: wgpu::TextureViewDimension::D2Array,
                multisampled: false,
            },
            count: None,
        });
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("page"),
            entries: &entries,
        });
        let no_colours = Array::new(device, TextureFormat::Rgba8Unorm, 1, 2);
        let no_indices = Array::new(device, TextureFormat::R16Uint, 1, 2);
        let untextured = bind(device, &layout, [&no_colours, &no_indices, &no_colours]);
        let pages = (0..MAX_PAGES).map(|_| None).collect();
        Self {
            device: device.clone(),
            layout,
            no_colours,
            no_indices,
            details: Array::new(device, TextureFormat::Rgba8Unorm, DETAIL_SIDE, 2),
            untextured,
            pages,
            ground: None,
        }
    }

    /// Finds `texture` a layer and fills it from `mips`. Fails if there is no page to spare.
    pub(super) fn add(&mut self, queue: &wgpu::Queue, texture: &mut Texture, mips: &[u8]) -> bool {
        let format =
            if texture.indexed { TextureFormat::R16Uint } else { TextureFormat::Rgba8Unorm };
        let texel = if texture.indexed { 2 } else { 4 };
        let (mut side, mut mips) = (texture.side, mips);
        if self.is_over_budget() && side > MIN_SIDE {
            mips = mips.get((side * side * texel) as usize..).unwrap_or_default();
            side /= 2;
        }
        let has_room = |page: &Option<Page>| {
            page.as_ref().is_some_and(|Page { array, free, .. }| {
                (array.texture.format(), array.texture.width()) == (format, side) && free.free() > 0
            })
        };
        let unused = || (1..MAX_PAGES).find(|&number| self.pages[number].is_none());
        let Some(number) = self.pages.iter().position(has_room).or_else(unused) else {
            return false;
        };
        let page = self.pages[number].get_or_insert_with(|| {
            let layers = (PAGE_BYTES / (side * side * texel)).min(MAX_LAYERS);
            let array = Array::new(&self.device, format, side, layers);
            let arrays = match texture.indexed {
                true => [&self.no_colours, &array, &self.details],
                false => [&array, &self.no_indices, &self.details],
            };
            let binding = bind(&self.device, &self.layout, arrays);
            Page { array, binding, free: FreeList::new(0..layers) }
        });
        let Some(layer) = page.free.take(1) else { return false };
        page.array.write(queue, layer.start, mips);
        (texture.page, texture.layer) = (number as u8, layer.start as u8);
        true
    }

    pub(super) fn remove(&mut self, texture: &Texture) {
        let slot = &mut self.pages[usize::from(texture.page)];
        let Some(page) = slot else { return };
        let layer = u32::from(texture.layer);
        page.free.give_back(layer..layer + 1);
        if page.free.free() == page.array.texture.depth_or_array_layers() {
            page.array.texture.destroy();
            *slot = None;
        }
    }

    /// Makes room for the terrain's textures and masks, each given as a side and a count.
    pub(super) fn open_ground(&mut self, colours: (u32, usize), masks: (u32, usize)) {
        let [colours, masks] = [colours, masks].map(|(side, count)| {
            Array::new(&self.device, TextureFormat::Rgba8Unorm, side, count.max(2) as u32)
        });
        let binding = bind(&self.device, &self.layout, [&colours, &self.no_indices, &masks]);
        self.ground = Some(Ground { colours, masks, binding });
    }

    pub(super) fn fill_ground(&self, queue: &wgpu::Queue, mask: bool, layer: u8, mips: &[u8]) {
        if let Some(Ground { colours, masks, .. }) = &self.ground {
            if mask { masks } else { colours }.write(queue, layer.into(), mips);
        }
    }

    pub(super) fn fill_detail(&self, queue: &wgpu::Queue, layer: u8, mips: &[u8]) {
        self.details.write(queue, layer.into(), mips);
    }

    pub(crate) fn binding(&self, page: u8) -> &wgpu::BindGroup {
        self.pages[usize::from(page)].as_ref().map_or(&self.untextured, |page| &page.binding)
    }

    pub(crate) fn ground_binding(&self) -> &wgpu::BindGroup {
        self.ground.as_ref().map_or(&self.untextured, |ground| &ground.binding)
    }

    pub(crate) fn is_indexed(&self, page: u8) -> bool {
        let page = self.pages[usize::from(page)].as_ref();
        page.is_some_and(|page| page.array.texture.format() == TextureFormat::R16Uint)
    }

    /// The bytes of the layers in use.
    pub(super) fn bytes(&self) -> u64 {
        let pages = self.pages.iter().flatten().map(|page| page.array.bytes(page.free.free()));
        let ground = self.ground.iter().map(|it| it.colours.bytes(0) + it.masks.bytes(0));
        pages.chain(ground).sum()
    }

    pub(super) fn is_over_budget(&self) -> bool {
        self.bytes() > BUDGET_BYTES
    }
}

fn bind(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    arrays: [&Array; 3],
) -> wgpu::BindGroup {
    let entries = [0, 1, 2].map(|binding| wgpu::BindGroupEntry {
        binding,
        resource: wgpu::BindingResource::TextureView(&arrays[binding as usize].view),
    });
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

/// Square layers with all their mip levels.
struct Array {
    texture: wgpu::Texture,
    view: wgpu::TextureView,
}

impl Array {
    fn new(device: &wgpu::Device, format: TextureFormat, side: u32, layers: u32) -> Self {
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("page"),
            size: wgpu::Extent3d { width: side, height: side, depth_or_array_layers: layers },
            mip_level_count: side.ilog2() + 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
            texture_binding_view_dimension: Some(wgpu::TextureViewDimension::D2Array),
        });
        Self { view: texture.create_view(&Default::default()), texture }
    }

    fn write(&self, queue: &wgpu::Queue, layer: u32, mut mips: &[u8]) {
        for level in 0..self.texture.mip_level_count() {
            let side = self.texture.width() >> level;
            let length = side * side * texel_bytes(&self.texture);
            let Some((texels, coarser)) = mips.split_at_checked(length as usize) else { return };
            let origin = wgpu::Origin3d { x: 0, y: 0, z: layer };
            write_rectangle(queue, &self.texture, level, origin, [side, side], texels);
            mips = coarser;
        }
    }

    fn bytes(&self, unused_layers: u32) -> u64 {
        let layers = self.texture.depth_or_array_layers() - unused_layers;
        u64::from(self.texture.width().pow(2) * texel_bytes(&self.texture) * layers) * 4 / 3
    }
}
