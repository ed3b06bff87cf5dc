//! Belongings and dealings, for scripts.

use portalspace_base::Guid;
use portalspace_game::{Item, Object, Session, WornSlot};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::{Portalspace, from_js, list, to_js};
use crate::app;

#[derive(Serialize)]
struct Placed {
    #[serde(flatten)]
    item: Item,
    place: &'static str,
}

#[wasm_bindgen]
impl Portalspace {
    pub fn inventory(&self) -> JsValue {
        list(|session| {
            let offered = session.container().into_iter().flat_map(|(_, items)| items);
            let placed =
                |place| move |it: &Object| Some(Placed { item: session.item(it.guid())?, place });
            (session.equipped().filter_map(placed("equipped")))
                .chain(session.carried().filter_map(placed("pack")))
                .chain(offered.filter_map(placed("container")))
                .map(|item| to_js(&item))
                .collect()
        })
    }

    pub fn contents(&self, container: u32) -> JsValue {
        read(|session| session.contents(Guid(container)))
    }

    pub fn worn(&self, slot: JsValue) -> Result<JsValue, JsError> {
        from_js(slot).map(|slot: WornSlot| read(|session| session.worn(slot)))
    }

    pub fn load(&self) -> JsValue {
        read(|session| Some(session.load()))
    }

    pub fn shortcuts(&self) -> JsValue {
        list(|session| session.shortcuts().iter().map(to_js).collect())
    }

    pub fn shop(&self) -> JsValue {
        read(Session::shop)
    }

    pub fn price(&self, good: u32, amount: u16) -> JsValue {
        read(|session| session.price(Guid(good), amount))
    }

    pub fn trade(&self) -> JsValue {
        read(Session::trade)
    }

    pub fn salvage(&self) -> JsValue {
        read(Session::salvage)
    }
}

fn read<T: Serialize>(query: impl FnOnce(&Session) -> Option<T>) -> JsValue {
    to_js(&app::with(|app| app.session().and_then(query)))
}
