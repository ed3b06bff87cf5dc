//! The vendor, trade and salvage windows.

use portalspace_base::Guid;
use portalspace_game::{
    Command, Destination, Item, ItemCommand, Panel, Priced, Session, Shop, TradeView, grouped,
};

use super::{
    ROW, Shown, amount_in,
    cell::{Cell, Grid},
    window,
};
use crate::{dom::by_id, script::to_json};

#[derive(Default)]
pub(super) struct Dealing {
    goods: Grid,
    selling: Grid,
    /// The good that the amount field is about.
    good: Shown<Option<Guid>>,
    offers: [Grid; 2],
    salvage: Grid,
}

pub(super) fn install() {
    for (panel, title, body, drop) in [
        (Panel::Vendor, "Shop", include_str!("vendor.html"), Destination::Vendor),
        (Panel::Trade, "Trade", include_str!("trade.html"), Destination::Trade),
        (Panel::Salvage, "Salvage", include_str!("salvage.html"), Destination::Salvage),
    ] {
        window::add(panel, title, body).attribute("data-drop", &to_json(&drop));
    }
    by_id("doll").attribute("data-drop", &to_json(&Destination::Body));
    for (id, command) in [
        ("sell", ItemCommand::Sell),
        ("trade-reset", ItemCommand::ResetTrade),
        ("salvage-all", ItemCommand::Salvage),
    ] {
        by_id(id).sends(&Command::Items(command));
    }
}

impl Dealing {
    pub(super) fn refresh(&mut self, session: &Session, chosen: Option<Guid>) {
        if let Some(shop) = session.shop() {
            self.show_shop(session, shop, chosen);
        }
        if let Some(trade) = session.trade() {
            self.show_trade(trade, chosen);
        }
        if let Some(items) = session.salvage() {
            by_id("salvage-all").enable(!items.is_empty());
            self.salvage.show("salvage-items", padded(items.into_iter().map(listed), 2), None);
        }
    }

    fn show_shop(&mut self, session: &Session, shop: Shop, chosen: Option<Guid>) {
        let Shop { name, currency, funds, goods, selling, .. } = shop;
        by_id("vendor-title").text(&name);
        by_id("funds").text(&grouped(funds));
        by_id("currency").text(currency.as_deref().unwrap_or("Coins"));

        let (field, good) =
            (by_id("buy-amount"), goods.iter().find(|it| Some(it.item.guid) == chosen));
        if self.good.changed(good.map(|good| good.item.guid)).is_some() {
            field.field().set_value("1");
        }
        let (item, amount) = (chosen.unwrap_or_default(), amount_in(&field));
        let price = session.price(item, amount);
        field.enable(good.is_some_and(|good| good.stock != Some(1)));
        by_id("buy")
            .enable(price.is_some())
            .text(&price.map_or("Buy".into(), |price| format!("Buy for {}", grouped(price))))
            .sends(&Command::Items(ItemCommand::Buy { item, amount }));
        let row = |Priced { item, price, .. }| Cell {
            item: Some(item),
            price: Some(grouped(price)),
            ..Cell::default()
        };
        self.goods.show("goods", goods.into_iter().map(row), chosen);

        let total = selling.iter().fold(0, |sum: u32, it| sum.saturating_add(it.price));
        let offer = format!("Sell for {} coins", grouped(total));
        by_id("sell").enable(total > 0).text(if total > 0 { &offer } else { "Sell" });
        self.selling.show(
            "selling",
            padded(selling.into_iter().map(|it| listed(it.item)), 1),
            None,
        );
    }

    fn show_trade(&mut self, TradeView { name, own, theirs, .. }: TradeView, chosen: Option<Guid>) {
        by_id("trade-title").text(&format!("Trade with {name}"));
        let (label, command) = match own.accepted {
            true => ("Take back", ItemCommand::DeclineTrade),
            false => ("Accept", ItemCommand::AcceptTrade),
        };
        by_id("trade-accept")
            .text(label)
            .class("primary", !own.accepted)
            .sends(&Command::Items(command));
        for ((id, offer), grid) in
            [("own", own), ("their", theirs)].into_iter().zip(&mut self.offers)
        {
            by_id(&format!("{id}-accepted")).show(offer.accepted);
            let cells = offer.items.into_iter().map(|item| Cell {
                item: Some(Item { spoken_for: false, ..item }),
                ..Cell::default()
            });
            grid.show(&format!("{id}-offer"), padded(cells, 2), chosen);
        }
    }
}

/// An item on a list, which a click or a drag takes off it again.
fn listed(item: Item) -> Cell {
    let withdraw = Some(ItemCommand::Withdraw(item.guid));
    let item = Some(Item { spoken_for: false, ..item });
    Cell { item, click: withdraw, dragged_off: withdraw, ..Cell::default() }
}

/// Fills out the last row, and makes at least `rows` of them.
fn padded(cells: impl ExactSizeIterator<Item = Cell>, rows: usize) -> impl Iterator<Item = Cell> {
    let places = cells.len().next_multiple_of(ROW).max(rows * ROW);
    cells.chain(std::iter::repeat_with(Cell::default)).take(places)
}
