//! A house's hooks. ACE hangs anything on any of them, so it is up to us what fits where.

use portalspace_protocol::message::ObjectInfo;

use super::Object;

/// The kinds of hook, by their bits from the lowest.
const KINDS: [&str; 5] = ["floor", "wall", "ceiling", "yard", "roof"];

/// The kinds of hook that an item fits, such as "floor or yard". A hook itself fits none.
pub(crate) fn hook_kinds(item: &ObjectInfo) -> Option<String> {
    let bits = item.hook_type.filter(|_| item.hook_item_types.is_none())?;
    let kinds = (0..).zip(KINDS).filter(|(bit, _)| bits >> bit & 1 != 0).map(|(_, kind)| kind);
    Some(kinds.collect::<Vec<_>>().join(" or ")).filter(|kinds| !kinds.is_empty())
}

impl Object {
    /// It stays a hook when it takes the name and looks of what hangs on it.
    pub fn is_hook(&self) -> bool {
        self.info.hook_item_types.is_some() && self.info.hook_type.is_some()
    }

    /// Why `item` cannot go into this, if this is a hook.
    pub(crate) fn objection_to_hanging(&self, item: &Self) -> Option<String> {
        let (kind, takes) = self.info.hook_type.zip(self.info.hook_item_types)?;
        let name = item.the_name();
        match hook_kinds(&item.info) {
            None => Some(format!("No hook takes {name}")),
            Some(kinds) if item.info.hook_type? & kind == 0 => {
                Some(format!("Only a {kinds} hook takes {name}"))
            }
            _ if !takes.intersects(item.info.item_type) => {
                Some(format!("This hook does not take {name}"))
            }
            _ => None,
        }
    }
}
