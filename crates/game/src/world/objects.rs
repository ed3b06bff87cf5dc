//! The known objects by guid, and by who holds them.

use std::{cell::OnceCell, collections::BTreeMap};

use portalspace_base::Guid;

use super::Object;

#[derive(Default)]
pub(super) struct Objects {
    /// Boxed, since each insertion moves several of its neighbours.
    by_guid: BTreeMap<Guid, Box<Object>>,
    /// Each held object after its owner, in order. Any change drops it, and the next look makes it.
    by_owner: OnceCell<Vec<(u32, u32)>>,
}

impl Objects {
    pub(super) fn get(&self, guid: &Guid) -> Option<&Object> {
        self.by_guid.get(guid).map(Box::as_ref)
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &Object> {
        self.by_guid.values().map(Box::as_ref)
    }

    pub(super) fn len(&self) -> usize {
        self.by_guid.len()
    }

    /// What a container holds or a creature wields, in order of guid.
    pub(super) fn held_by(&self, owner: Guid) -> impl ExactSizeIterator<Item = &Object> {
        let all = self.by_owner.get_or_init(|| {
            let held = |object: &Object| Some((object.owner()?.0, object.guid.0));
            let mut all: Vec<_> = self.values().filter_map(held).collect();
            all.sort_unstable();
            all
        });
        let own =
            all.partition_point(|it| it.0 < owner.0)..all.partition_point(|it| it.0 <= owner.0);
        all[own].iter().map(|it| &*self.by_guid[&Guid(it.1)])
    }

    pub(super) fn insert(&mut self, guid: Guid, object: Object) {
        self.changing().insert(guid, Box::new(object));
    }

    pub(super) fn remove(&mut self, guid: &Guid) -> Option<Box<Object>> {
        self.changing().remove(guid)
    }

    pub(super) fn get_mut(&mut self, guid: &Guid) -> Option<&mut Object> {
        self.changing().get_mut(guid).map(Box::as_mut)
    }

    pub(super) fn values_mut(&mut self) -> impl Iterator<Item = &mut Object> {
        self.changing().values_mut().map(Box::as_mut)
    }

    fn changing(&mut self) -> &mut BTreeMap<Guid, Box<Object>> {
        self.by_owner.take();
        &mut self.by_guid
    }
}
