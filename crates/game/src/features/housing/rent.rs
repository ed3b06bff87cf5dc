//! When the rent is due, and reminding the player of it. ACE's own warning names no day.

use portalspace_protocol::message::{HouseData, HousePayment};

use super::{HouseKind, payment};
use crate::{ChatKind, Panel, context::Context};

const HOUR: f64 = 3600.0;
const DAY: f64 = 24.0 * HOUR;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Urgency {
    #[default]
    Paid,
    Owed,
    LastWeek,
    LastDay,
}

/// Speaks once at each level of urgency, and so at least once a login while rent is owed.
#[derive(Default)]
pub(super) struct RentReminder(Urgency);

impl RentReminder {
    pub(super) fn update(&mut self, own: Option<&HouseData>, unix_time: f64, cx: &mut Context) {
        let Some(own) = own.filter(|own| is_owed(&own.rent, own.rent_free)) else {
            return self.0 = Urgency::Paid;
        };
        let left = due(own) - unix_time;
        let urgency = match left / DAY {
            ..1.0 => Urgency::LastDay,
            ..7.0 => Urgency::LastWeek,
            _ => Urgency::Owed,
        };
        if std::mem::replace(&mut self.0, urgency) >= urgency {
            return;
        }
        let unpaid = own.rent.iter().filter(|line| payment::owed(line) > 0);
        let bill: Vec<_> = unpaid.map(|it| payment::counted(payment::owed(it), it)).collect();
        let text = format!(
            "Your rent is due {}: {}. Pay it at your house's crystal, or you lose the house and all \
             that is in it.",
            in_words(left),
            bill.join(", ")
        );
        if urgency == Urgency::Owed {
            cx.out.log(ChatKind::System, text);
        } else {
            cx.out.log(ChatKind::Error, text);
            cx.panels.open(Panel::House);
        }
    }
}

pub(super) fn is_owed(rent: &[HousePayment], is_free: bool) -> bool {
    !is_free && rent.iter().any(|line| payment::owed(line) > 0)
}

/// The Unix time at which this period ends.
pub(super) fn due(own: &HouseData) -> f64 {
    f64::from(own.rent_from) + f64::from(HouseKind::of(own.house_type).period()) * DAY
}

/// Such as "in 12 days". It rounds down, so that nobody comes too late.
pub(super) fn in_words(seconds: f64) -> String {
    match (seconds / HOUR) as u32 {
        0 | 1 => "now".into(),
        hours @ ..48 => format!("in {hours} hours"),
        hours => format!("in {} days", hours / 24),
    }
}
