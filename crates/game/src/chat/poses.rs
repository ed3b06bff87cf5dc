//! Gestures and poses, which a line asks for between stars: `*wave*`.

use portalspace_dat::ChatPoseTable;
use portalspace_physics::MotionCommand;

/// The data files give a motion's name and messages its number. Each run starts at its number.
const MOTIONS: [(u16, &str); 7] = [
    (0x4C, "Cheer"),
    (
        0x79,
        "ShakeFist Beckon BeSeeingYou BlowKiss BowDeep ClapHands Cry Laugh MimeEat MimeDrink Nod \
         Point ShakeHead Shrug Wave Akimbo HeartyLaugh Salute ScratchHead SmackHead TapFoot \
         WaveHigh WaveLow YawnStretch Cringe Kneel Plead Shiver Shoo Slouch Spit Surrender Woah \
         Winded YMCA",
    ),
    (0xCA, "Pray Mock Teapot"),
    (
        0xEA,
        "ShakeFistState PrayState BowDeepState ClapHandsState CrossArmsState ShiverState \
         PointState WaveState AkimboState SaluteState ScratchHeadState TapFootState LeanState \
         KneelState PleadState ATOYOT SlouchState SurrenderState WoahState WindedState",
    ),
    (0x118, "SnowAngelState WarmHands CurtseyState AFKState MeditateState"),
    (0x135, "Helper"),
    (
        0x13D,
        "SitState SitCrossleggedState SitBackState PointLeftState PointRightState \
         TalktotheHandState PointDownState DrudgeDanceState PossumState ReadState ThinkerState \
         HaveASeatState AtEaseState NudgeLeft NudgeRight PointLeft PointRight PointDown Knock \
         ScanHorizon DrudgeDance HaveASeat",
    ),
];

#[derive(Debug, PartialEq)]
pub(crate) struct Pose {
    pub(crate) motion: Option<MotionCommand>,
    /// What others read after the player's name. `%p` stands for "his" or "her".
    pub(crate) caption: String,
}

/// The first pose that a line names, and the rest of the line.
pub(crate) fn find(line: &str, table: &ChatPoseTable) -> Option<(Pose, String)> {
    let stars: Vec<usize> = line.match_indices('*').map(|(at, _)| at).collect();
    stars.windows(2).find_map(|pair| {
        let word = &line[pair[0] + 1..pair[1]];
        let (_, name) = table.poses.iter().find(|(typed, _)| typed.eq_ignore_ascii_case(word))?;
        let emote = table.emotes.iter().find(|(motion, _)| motion.eq_ignore_ascii_case(name));
        let caption = emote.map(|(_, emote)| emote.to_others.clone()).unwrap_or_default();
        let rest = format!("{} {}", line[..pair[0]].trim_end(), line[pair[1] + 1..].trim_start());
        Some((Pose { motion: motion(name), caption }, rest.trim().to_owned()))
    })
}

fn motion(name: &str) -> Option<MotionCommand> {
    let mut all = MOTIONS.iter().flat_map(|&(first, names)| names.split(' ').zip(first..));
    let (_, number) = all.find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    Some(MotionCommand::from_wire(number))
}

#[cfg(test)]
mod tests {
    use portalspace_dat::Emote;

    use super::*;

    #[test]
    fn the_last_of_each_run_has_aces_number() {
        let names = ["YMCA", "Teapot", "WindedState", "MeditateState", "HaveASeat"];
        let numbers = [0x1200_009B, 0x1300_00CC, 0x4300_00FD, 0x4300_011C, 0x1300_0152];
        assert_eq!(names.map(motion), numbers.map(|number| Some(MotionCommand(number))));
    }

    #[test]
    fn a_pose_is_taken_out_of_its_line_and_other_stars_stay() {
        let emote = Emote { to_self: "wave.".into(), to_others: "waves.".into() };
        let table = ChatPoseTable {
            poses: [("wave".to_owned(), "Wave".to_owned())].into_iter().collect(),
            emotes: [("Wave".to_owned(), emote)].into_iter().collect(),
        };
        let pose = Pose { motion: Some(MotionCommand::WAVE), caption: "waves.".into() };
        assert_eq!(find("2*2 é *WAVE* bye", &table), Some((pose, "2*2 é bye".into())));
        assert_eq!(find("*sigh*", &table), None);
    }
}
