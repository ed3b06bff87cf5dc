//! Finds the best quality that a machine can keep up with, from the times of its frames.
//!
//! A browser never shows how much of a frame the GPU had to spare. So the only way to find room is
//! to try the next step up, and each step back down makes the next try wait far longer.

use crate::Quality;

/// A preset, and the most pixels to draw it with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QualityStep {
    pub quality: Quality,
    pub max_pixels: u32,
}

const STEPS: [QualityStep; 6] = {
    const fn step(quality: Quality, height: u32) -> QualityStep {
        QualityStep { quality, max_pixels: height * 16 / 9 * height }
    }
    [
        step(Quality::Low, 360),
        step(Quality::Low, 720),
        step(Quality::Medium, 720),
        step(Quality::Medium, 1080),
        step(Quality::High, 1440),
        step(Quality::High, 2160),
    ]
};
const FIRST_STEP: usize = 3;
/// Frames are judged by their mean over this many seconds.
const SPELL: f64 = 1.5;
/// The seconds of a frame that runs long, and of one that keeps up.
const LONG: f64 = 1.0 / 45.0;
const SHORT: f64 = 1.0 / 57.0;
/// A browser that saves power may give as few frames as this, in seconds each, whatever is drawn.
const SLOWEST_DISPLAY: f64 = 1.0 / 24.0;
/// Frames must keep up for this many seconds before the first step up.
const FIRST_PATIENCE: f64 = 10.0;
const PATIENCE_GROWTH: f64 = 6.0;

/// Give it the time of every frame, and draw at its [`step`](Self::step).
pub struct AdaptiveQuality {
    step: usize,
    /// When the present spell began, and its frames so far.
    spell: Option<(f64, u32)>,
    /// The lesser of the last spell's mean frame and the one before it tells a hitch from a load.
    last_mean: f64,
    /// For how many seconds frames have kept up, and how many that must be for a step up.
    kept_up: f64,
    patience: f64,
    /// The step and the mean frame at which the present run of steps down began.
    descent: Option<(usize, f64)>,
    /// A frame's seconds that no lower step was found to shorten.
    unavoidable: f64,
}

impl Default for AdaptiveQuality {
    fn default() -> Self {
        Self {
            step: FIRST_STEP,
            spell: None,
            last_mean: 0.0,
            kept_up: 0.0,
            patience: FIRST_PATIENCE,
            descent: None,
            unavoidable: 0.0,
        }
    }
}

impl AdaptiveQuality {
    pub fn step(&self) -> QualityStep {
        STEPS[self.step]
    }

    /// Leaves out the time until the next frame, in which something is loading or nothing is drawn.
    pub fn pause(&mut self) {
        (self.spell, self.last_mean) = (None, 0.0);
    }

    /// Counts a frame at `now` seconds.
    pub fn frame(&mut self, now: f64) {
        let Some((began, frames)) = &mut self.spell else {
            self.spell = Some((now, 0));
            return;
        };
        *frames += 1;
        let (seconds, frames) = (now - *began, *frames);
        if seconds >= SPELL {
            self.spell = Some((now, 0));
            self.judge(seconds / f64::from(frames));
        }
    }

    fn judge(&mut self, mean: f64) {
        let long = LONG.max(self.unavoidable * 1.25);
        let lasting = std::mem::replace(&mut self.last_mean, mean).min(mean);
        self.kept_up = if mean < SHORT { self.kept_up + SPELL } else { 0.0 };
        if lasting > long {
            self.step_down(lasting);
        } else if mean <= long {
            self.descent = None;
            if self.kept_up >= self.patience && self.step + 1 < STEPS.len() {
                self.go_to(self.step + 1);
            }
        }
    }

    fn step_down(&mut self, mean: f64) {
        if self.step > 0 {
            if self.descent.is_none() {
                self.descent = Some((self.step, mean));
                self.patience *= PATIENCE_GROWTH;
            }
            self.go_to(self.step - 1);
        } else if let Some((step, before)) = self.descent.take()
            && (before * 0.85..SLOWEST_DISPLAY).contains(&mean)
        {
            // The GPU is not what holds the frames back, so the picture may as well be good.
            self.unavoidable = mean.max(before);
            self.go_to(step);
        }
    }

    fn go_to(&mut self, step: usize) {
        (self.step, self.kept_up) = (step, 0.0);
        self.pause();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays for some seconds on a 60 Hz display. `cost` gives a frame's milliseconds from the step
    /// and the time. Gives the time and the new step of each change.
    fn changes(seconds: f64, cost: impl Fn(usize, f64) -> f64) -> Vec<(u32, usize)> {
        let (mut adaptive, mut now, mut changes) = (AdaptiveQuality::default(), 0.0, Vec::new());
        while now < seconds {
            let before = adaptive.step;
            adaptive.frame(now);
            changes.extend((adaptive.step != before).then_some((now as u32, adaptive.step)));
            now += (cost(adaptive.step, now) / 1000.0).max(1.0 / 60.0);
        }
        changes
    }

    fn steps(changes: &[(u32, usize)]) -> Vec<usize> {
        changes.iter().map(|&(_, step)| step).collect()
    }

    #[test]
    fn a_strong_gpu_climbs_to_the_top_and_stays() {
        assert_eq!(AdaptiveQuality::default().step(), Quality::Medium.into());
        assert_eq!(changes(3600.0, |_, _| 3.0), [(10, 4), (21, 5)]);
        assert_eq!([STEPS[0], STEPS[5]], [Quality::Low, Quality::High].map(QualityStep::from));
    }

    #[test]
    fn a_weak_gpu_finds_its_step_within_seconds() {
        let changes = changes(60.0, |step, _| [5.0, 12.0, 35.0, 70.0, 150.0, 300.0][step]);
        assert_eq!(changes, [(3, 2), (6, 1)]);
    }

    #[test]
    fn a_step_that_was_too_much_is_tried_ever_more_seldom() {
        let changes = changes(4.0 * 3600.0, |step, _| if step > 3 { 33.0 } else { 10.0 });
        assert_eq!(steps(&changes), [4, 3].repeat(4));
        assert_eq!(changes.iter().filter(|&&(at, step)| at < 1800 && step == 4).count(), 3);
    }

    #[test]
    fn frames_that_neither_run_long_nor_keep_up_change_nothing() {
        assert_eq!(changes(3600.0, |_, _| 20.0), []);
    }

    #[test]
    fn a_hitch_or_a_hidden_tab_changes_nothing() {
        let hitches = |_, now: f64| match now % 60.0 {
            5.0..5.02 => 900.0,
            20.0..20.02 => 30_000.0,
            _ => 20.0,
        };
        assert_eq!(changes(3600.0, hitches), []);
    }

    #[test]
    fn quality_comes_back_when_a_crowd_has_gone() {
        let cost = |step, now| if now < 30.0 && step > 2 { 40.0 } else { 10.0 };
        assert_eq!(steps(&changes(300.0, cost)), [2, 3, 4, 5]);
    }

    #[test]
    fn a_browser_that_holds_frames_to_30_a_second_gets_its_picture_back() {
        assert_eq!(steps(&changes(3600.0, |_, _| 33.3)), [2, 1, 0, 3]);
    }

    #[test]
    fn a_gpu_that_is_slow_at_every_step_stays_at_the_lowest() {
        assert_eq!(steps(&changes(3600.0, |step, _| 30.0 + 30.0 * step as f64)), [2, 1, 0]);
    }

    #[test]
    fn time_spent_loading_is_not_counted() {
        let mut adaptive = AdaptiveQuality::default();
        for second in 0..100 {
            adaptive.frame(f64::from(second));
            adaptive.pause();
        }
        assert_eq!(adaptive.step, FIRST_STEP);
    }
}
