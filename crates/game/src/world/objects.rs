//! The known objects by guid, and by who holds them.

use std::{cell::OnceCell, collections::BTreeMap, ops::Deref};

use portalspace_base::Guid;

use super::Object;

#[derive(Default)]
pub(super) struct Objects {
    by_guid: BTreeMap<Guid, Object>,
    /// Each held object after its owner, in order. Any change drops it, and the next look makes it.
    by_owner: OnceCell<Vec<(u32, u32)>>,
}

impl Objects {
    /// What a container holds or a creature wields, in order of guid.
    pub(super) fn held_by(&self, owner: Guid) -> impl ExactSizeIterator<Item = &Object> {
        let all = self.by_owner.get_or_init(|| {
            let held = |object: &Object| Some((object.owner()?.0, object.guid.0));
            let mut all: Vec<_> = self.by_guid.values().filter_map(held).collect();
            all.sort_unstable();
            all
        });
        let own =
            all.partition_point(|it| it.0 < owner.0)..all.partition_point(|it| it.0 <= owner.0);
        all[own].iter().map(|it| &self.by_guid[&Guid(it.1)])
    }

    pub(super) fn insert(&mut self, guid: Guid, object: Object) {
        self.changing().insert(guid, object);
    }

    pub(super) fn remove(&mut self, guid: &Guid) -> Option<Object> {
        self.changing().remove(guid)
    }

    pub(super) fn get_mut(&mut self, guid: &Guid) -> Option<&mut Object> {
        self.changing().get_mut(guid)
    }

    pub(super) fn values_mut(&mut self) -> impl Iterator<Item = &mut Object> {
        self.changing().values_mut()
    }

    fn changing(&mut self) -> &mut BTreeMap<Guid, Object> {
        self.by_owner.take();
        &mut self.by_guid
    }
}

impl Deref for Objects {
    type Target = BTreeMap<Guid, Object>;

    fn deref(&self) -> &Self::Target {
        &self.by_guid
    }
}
