//! The features of a stay in the world. Each is a type with private fields that takes the
//! [`Context`](crate::context::Context), and none knows `Session`. One that needs another takes it
//! as an argument, and those needs run one way: `speech` on `social`; that, `chess`, `inventory`,
//! `milestones` and `staff` on `activity`; `inventory` and `housing` on `trade`; `bulk` on those and
//! `vendor`; `changes` on `inventory`; `environs` on `sound`; and `name_tags` on `chess`.

pub(crate) mod activity;
pub(crate) mod advancement;
pub(crate) mod appraisals;
pub(crate) mod attempt;
pub(crate) mod barber;
pub(crate) mod book;
pub(crate) mod bulk;
pub(crate) mod career;
pub(crate) mod changes;
pub(crate) mod chess;
pub(crate) mod contracts;
pub(crate) mod environs;
pub(crate) mod examine;
pub(crate) mod housing;
pub(crate) mod inventory;
pub(crate) mod item;
pub(crate) mod item_list;
pub(crate) mod menu;
pub(crate) mod milestones;
pub(crate) mod name_tags;
pub(crate) mod ping;
pub(crate) mod pointer;
pub(crate) mod popups;
pub(crate) mod properties;
pub(crate) mod radar;
pub(crate) mod salvage;
pub(crate) mod shortcuts;
pub(crate) mod social;
pub(crate) mod sound;
pub(crate) mod speech;
pub(crate) mod spellbook;
pub(crate) mod staff;
pub(crate) mod targeting;
pub(crate) mod trade;
pub(crate) mod vendor;
pub(crate) mod view;
pub(crate) mod vitae;
pub(crate) mod wayfinding;

/// Why something cannot be done, in words for a toast.
pub(crate) type Refusal = String;
