//! When to log in again after a connection has been lost, and when to stop trying.

use portalspace_game::Outlook;

/// Seconds before each attempt. The last is used for all that follow.
const PAUSES: [f64; 6] = [1.0, 2.0, 4.0, 4.0, 8.0, 15.0];
/// About a quarter of an hour of pauses. They are counted, so that a sleep uses none up.
const MAX_ATTEMPTS: usize = 64;
/// ACE drops a session 60 s after its last packet, which may have left 30 s after the last one came.
/// An account that is logged in for longer than this after the last contact is somebody else's.
const OWN_SESSION_SECONDS: f64 = 120.0;

/// The attempts to get back in. Times are seconds by the calendar, which goes on during a sleep.
#[derive(Default)]
pub struct Reconnection {
    attempts: usize,
    /// `None` while an attempt is under way.
    due: Option<f64>,
    /// When the server last spoke in a session of ours.
    last_contact: Option<f64>,
}

impl Reconnection {
    /// Takes the end of the first connection, or of an attempt, with the time at which that last
    /// heard the server. Gives whether there will be another attempt.
    pub fn handle_failure(&mut self, now: f64, outlook: Outlook, heard_at: Option<f64>) -> bool {
        let goes_on = match outlook {
            Outlook::Passing => {
                self.last_contact = heard_at.or(self.last_contact);
                true
            }
            Outlook::AlreadyOnline => {
                now - *self.last_contact.get_or_insert(now) < OWN_SESSION_SECONDS
            }
            Outlook::Final => false,
        };
        self.due = Some(now + PAUSES[self.attempts.min(PAUSES.len() - 1)]);
        goes_on && self.attempts < MAX_ATTEMPTS
    }

    /// Gives whether to log in now, and if so counts the attempt.
    pub fn start_if_due(&mut self, now: f64) -> bool {
        let is_due = self.due.take_if(|due| now >= *due).is_some();
        self.attempts += usize::from(is_due);
        is_due
    }

    /// Makes the next attempt due at once.
    pub fn hurry(&mut self) {
        self.due = self.due.map(|_| f64::MIN);
    }

    /// Until the next attempt. `None` during one.
    pub fn seconds_left(&self, now: f64) -> Option<u32> {
        self.due.map(|due| (due - now).ceil() as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The times of the attempts after a cut at 0 s, the first of which waits until `wake`.
    fn attempts(wake: u32, outlook: Outlook) -> Vec<u32> {
        let (mut reconnection, mut times) = (Reconnection::default(), Vec::new());
        assert!(reconnection.handle_failure(0.0, Outlook::Passing, Some(0.0)));
        for second in wake..wake + 3600 {
            let now = f64::from(second);
            if reconnection.start_if_due(now) {
                times.push(second);
                let heard_at = Some(now).filter(|_| outlook != Outlook::Passing);
                if !reconnection.handle_failure(now, outlook, heard_at) {
                    break;
                }
            }
        }
        times
    }

    #[test]
    fn attempts_slow_down_and_end_after_a_quarter_of_an_hour() {
        let times = attempts(0, Outlook::Passing);
        assert_eq!(times[..7], [1, 3, 7, 11, 19, 34, 49]);
        assert_eq!(times.last(), Some(&904));
        assert_eq!(attempts(30_000, Outlook::Passing).len(), times.len(), "a sleep uses none up");
    }

    #[test]
    fn our_own_session_is_waited_out_but_not_another_players() {
        assert_eq!(attempts(0, Outlook::AlreadyOnline).last(), Some(&124));
        assert_eq!(attempts(600, Outlook::AlreadyOnline), [600]);
    }

    #[test]
    fn a_final_answer_ends_the_attempts() {
        assert_eq!(attempts(0, Outlook::Final), [1]);
    }

    #[test]
    fn hurrying_starts_one_attempt_and_never_a_second_beside_it() {
        let mut reconnection = Reconnection::default();
        reconnection.handle_failure(0.0, Outlook::Passing, None);
        assert_eq!(reconnection.seconds_left(0.1), Some(1));
        for expected in [true, false] {
            reconnection.hurry();
            assert_eq!(reconnection.start_if_due(0.1), expected);
        }
    }
}
