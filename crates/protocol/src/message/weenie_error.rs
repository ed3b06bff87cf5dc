//! The numbered errors and notices of play, and words for those that ACE sends.

codes! {
    /// An outcome or a notice. The codes that come with a string share these numbers.
    pub struct WeenieError(u32) {
        NONE = 0, TOO_BUSY = 0x1D, OTHER_BUSY = 0x1E, STUCK = 0x29,
        /// Also the normal end of a fight, and of a walk that the player broke off.
        ACTION_CANCELLED = 0x36,
        OBJECT_GONE = 0x37, TELEPORTED = 0x3C, MOVED_TOO_FAR = 0x498, CHANNEL_ENTERED = 0x51B,
        CHAT_ROOMS_ENABLED = 0x51D, NO_COMPONENTS = 0x400, NOT_ENOUGH_MANA = 0x401, FIZZLED = 0x402,
    }
}

/// How a [`WeenieError`] should be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// Routine, or explained by another message. Show nothing.
    Silent,
    Notice,
    Error,
}

impl WeenieError {
    pub fn severity(self) -> Severity {
        self.words().map_or(Severity::Error, |(severity, _)| severity)
    }

    /// A sentence for the player. `detail` is the string that came with the code, or empty.
    pub fn text(self, detail: &str) -> String {
        match self.words() {
            Some((_, words)) => words.replace("{}", detail),
            None if detail.is_empty() => format!("That did not work (error {:#x}).", self.0),
            None => format!("That did not work: {detail} (error {:#x}).", self.0),
        }
    }

    fn words(self) -> Option<(Severity, &'static str)> {
        let lists =
            [(Severity::Silent, SILENT), (Severity::Notice, NOTICES), (Severity::Error, ERRORS)];
        lists.into_iter().find_map(|(severity, list)| {
            let mut entries = list.lines().filter_map(|line| line.split_once(": "));
            let has_code = |codes: &str| {
                codes.split(' ').any(|code| u32::from_str_radix(code, 16) == Ok(self.0))
            };
            entries.find(|(codes, _)| has_code(codes)).map(|(_, words)| (severity, words))
        })
    }
}

// Each line is hexadecimal codes, a colon, and their words; `{}` stands for the detail. As text,
// the lists cost no pointer or length for each entry.

const SILENT: &str = "\
0: Done.
36: The action was cancelled.
3C: You have been teleported.
436: The crafting did not work.
4CD: That was not accepted.
51D: The chat rooms are open.";

const NOTICES: &str = "\
4A: You have taken your own life.
451: The trade is closed.
4D6: You are now specialized in {}.
4D7: You have given up your specialization in {}.
4D8: You have given up your training in {}.
4D9 55C: {} must stay trained, but the experience spent on it is yours again.
4F1: You are a player killer again.
4F2: For a while, you are not a player killer.
502: The lifestone shields you from harm.
504: You are no longer a player killer.
508: You are now a Player Killer Lite.
50B: Any member may now recruit for {}.
50C: Only the leader may now recruit for {}.
50D: {} now leads the fellowship.
50E: You have handed the fellowship to {}.
512: Your house has no hooks to spare now.
513: Your house has hooks to spare again.
514: Your house can take no more {} on its hooks until one comes down.
515: Your house can take more {} on its hooks again.
51B: You have joined the {} channel.
51C: You have left the {} channel.
526: You think better of it.
529: The trade is complete.
55B: You have gained the augmentation {}.
55E: {}";

const ERRORS: &str = "\
2: The server could not make sense of that request.
7 8 B 43: The server cannot move you that way.
F: The spell went wrong.
1D: You are too busy.
1E: {} is too busy to take anything.
24: You are already in the air.
26: The server does not know that command.
29: That cannot be picked up.
2B: {} can carry no more.
37 38: That is no longer there.
3A: You cannot do that while dead.
3D: Your target is too far away for one charge.
3E: You are too tired.
3F 40 41 42: Leave combat first.
44: Stand up first.
45: You are trying to do too much at once.
47: You cannot get there.
48: You cannot jump from here.
49: You carry too much to jump.
51: You cannot affect {}, since you are not a player killer.
52: You cannot affect {}, who is not a player killer.
53: You cannot affect {}, who is another kind of player killer.
54: You cannot affect {} through a house's barrier.
3EE: That container is shut.
3EF: {} is not taking gifts.
46A: {} has no use for that.
3F0: That cannot go there.
3F2: There is no room for that.
3F3: Something that you wear or hold is in the way.
3F9: Your attack went wrong.
3FC: You cannot cast that spell.
400: You lack a component of that spell.
401: You have too little mana.
402: The spell fizzles out.
407: That spell works only indoors.
408: That spell works only outdoors.
40B: You already have a patron.
410: A patron cannot be of a lower level than you.
414: You have no allegiance.
417: That player is not taking invitations to fellowships.
41D: Only the fellowship's leader may do that.
41E: The fellowship has no room.
420: Your level is not high enough.
423: That channel is closed to you.
426: That is attuned to you, and must stay with you.
427: Only stacks of the same thing can be merged.
42C: Your target cannot be found.
435: The crafting did not work.
437: You do not meet the requirements to craft that.
439: Some of the items are missing.
43A 455: Leave combat before trading or crafting.
43B: That takes a craft that you have not trained.
43D: That portal cannot be tied to.
43E: It is too soon to do this quest again.
43F: You cannot do this quest any more.
445: Only somebody on the right quest can take that.
446: Too long has passed since you did that quest.
44C: That player is not taking offers to trade.
44E: You are too far apart to trade.
44F: One of you is already trading.
453 4C3: That item is part of a trade.
45C: This portal turns away player killers.
45D: This portal is for player killers only.
45F: You have been put out of the house.
460: That house has an owner.
462: The rent could not be paid.
468: Your skill is not high enough.
469: Your house has no hooks to spare.
474: This portal opens only after a certain quest.
47F: You need a house for that.
480 481: Your monarch has no mansion or villa.
482: Your monarch's house is closed to the allegiance.
488: This house is for those above level {}.
48A: Only a monarch may buy this house.
48B: This house is for those above allegiance rank {}.
48E: Your oath was not accepted.
48F: A question is still waiting for an answer.
498: You moved too far away.
49E: You are not tied to a lifestone.
4A3 4A5: You are not tied to a portal.
4A4: The portal does not appear.
4A7: It is too soon after your last teleport.
4A8: This portal is for advocates only.
4AA: This portal is closed to players.
4AB: Your level is too low for this portal.
4AC: Your level is too high for this portal.
4AD: That portal cannot be recalled to.
4AE: That portal cannot be summoned.
4AF: It is not locked.
4B0: That has no lock that you can work.
4B1: Shut it before locking it.
4B2: That is the wrong key.
4B4: You have not trained Lockpick.
4BD: That salvaging tool is not yours.
4BE: That is not yours.
4C4: This portal is for the house's guests only.
4C6: You must be {} to use that item's magic.
4C8: That item has too little mana.
4C9: That item's magic needs a higher {}.
4CB: That item's magic needs specialized {}.
4CC: It is too soon after your last fight with a player.
4CE: {} is occupied and cannot take that yet.
4D0: The skill could not be changed.
4D1: You must first train {}.
4D2: You have too few skill credits to specialize {}.
4D4: You have not trained {}.
4D5: Something that you wield depends on your {}.
4DA: You have too many credits in specialized skills to add {}.
4DB: The invitation to the fellowship was turned down.
4E7: The owner of a mansion cannot take a patron.
4E8 4E9: {} cannot be used while it is on a hook.
4EA: {} works only on a hook.
4EB: You must be on the ground for that.
4EC: It is too soon after your death to change your player killer status.
4ED: An advocate cannot be a player killer.
4F0: It is too soon after your last kill to change your player killer status.
4F3: This portal turns away Player Killers Lite.
4F6: {} is not a player killer, and cannot affect you.
4F7: {} cannot affect you, since you are not a player killer.
4F8: {} is another kind of player killer, and cannot affect you.
4F9: {} cannot affect you through a house's barrier.
4FC: You have not trained Healing.
4FE: That cannot be healed.
4FF: {} needs no healing.
506: Finish the trade first.
507: A player killer cannot become a Player Killer Lite.
50F: You are not in a fellowship.
510: Your house can take no more {} on its hooks.
516: That hook is not yours to use.
518: The fellowship is locked, so {} cannot join.
519 528: The fellowship is locked.
51F: Your message was not delivered. {}
52A: That is not a salvaging tool.
52B: That player cannot be found.
532: It is too soon to buy another house.
535: Your rank in the allegiance does not allow that.
54C: Your allegiance has no hometown.
54D: Somebody else is using the {}.
54E: That cannot be used while it is on a hook.
550: The target is out of range.
554: This portal needs the Throne of Destiny expansion.
557 558: You can take no more augmentations of this kind.
559: You have too little experience for that augmentation.
55A: {}
55D: Leave the training academy first.
55F: Only a player killer may do that.
560: Only a Player Killer Lite may do that.
564: Only the owner of the house may do that.
584: You cannot carry any more of those.
585 586: That armor does not fit one of your heritage.
587 588 589 58B 58C 593: An Olthoi cannot do that.
58A: {} shrinks away from you.
58D: You cannot use that.
58F: This portal is for Olthoi only.
590: This portal turns away Olthoi.
591: This portal turns away those still weak from a death.
592: This portal is for characters at least two weeks old.
594: Something is wrong with that contract.";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_comes_with_every_login_teleport_and_fight_is_not_shown() {
        use WeenieError as E;
        for routine in [E::NONE, E::CHAT_ROOMS_ENABLED, E::TELEPORTED, E::ACTION_CANCELLED] {
            assert_eq!(routine.severity(), Severity::Silent);
        }
        assert_eq!(E::CHANNEL_ENTERED.severity(), Severity::Notice);
        assert_eq!(E::TOO_BUSY.severity(), Severity::Error);
    }

    #[test]
    fn the_detail_goes_into_the_sentence() {
        assert_eq!(
            WeenieError::CHANNEL_ENTERED.text("Trade"),
            "You have joined the Trade channel."
        );
        assert_eq!(WeenieError(0x9999).text(""), "That did not work (error 0x9999).");
        assert_eq!(WeenieError(0x9999).text("Ann"), "That did not work: Ann (error 0x9999).");
    }

    #[test]
    fn a_gift_that_an_npc_does_not_want_is_refused_aloud() {
        assert_eq!(WeenieError(0x46A).severity(), Severity::Error);
        assert_eq!(WeenieError(0x46A).text("Ann"), "Ann has no use for that.");
    }

    #[test]
    fn every_line_can_be_reached() {
        for line in [SILENT, NOTICES, ERRORS].into_iter().flat_map(str::lines) {
            let (codes, words) = line.split_once(": ").expect(line);
            for code in codes.split(' ') {
                let error = WeenieError(u32::from_str_radix(code, 16).expect(line));
                assert_eq!(error.text("{}"), words);
            }
        }
    }
}
