//! Finding, reading and working the page's elements, by CSS selector.

use fantoccini::key::Key;
use serde::Deserialize;

use crate::{Browser, Pixel};

const LEFT: u64 = 0;

/// In CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Bounds {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Bounds {
    pub fn overlaps(self, other: Self) -> bool {
        (self.x < other.x + other.width && other.x < self.x + self.width)
            && (self.y < other.y + other.height && other.y < self.y + self.height)
    }
}

impl Browser {
    pub fn text(&self, css: &str) -> String {
        self.get(&format!("$({css:?}).textContent"))
    }

    #[track_caller]
    pub fn wait_for(&self, css: &str) {
        self.wait(&format!("shown({css:?})"));
    }

    #[track_caller]
    pub fn wait_to_read(&self, css: &str, words: &str) {
        self.wait(&format!("shown({css:?}) && $({css:?}).textContent.includes({words:?})"));
    }

    #[track_caller]
    pub fn wait_for_focus(&self, css: &str) {
        self.wait(&format!("document.activeElement.matches({css:?})"));
    }

    #[track_caller]
    pub fn bounds(&self, css: &str) -> Bounds {
        self.wait_for(css);
        self.get(&format!("$({css:?}).getBoundingClientRect().toJSON()"))
    }

    /// Scrolls an element into view, and gives its middle.
    #[track_caller]
    pub fn middle(&self, css: &str) -> Pixel {
        self.wait_for(css);
        let Bounds { x, y, width, height } = self.get(&format!(
            "(it => (it.scrollIntoView({{ block: 'nearest' }}), it.getBoundingClientRect().toJSON()))($({css:?}))"
        ));
        Pixel { x: (x + width / 2.0).round() as i64, y: (y + height / 2.0).round() as i64 }
    }

    /// Whether a click on an element's middle would reach it.
    #[track_caller]
    pub fn is_uncovered(&self, css: &str) -> bool {
        let Pixel { x, y } = self.middle(css);
        self.get(&format!("$({css:?}).contains(document.elementFromPoint({x}, {y}))"))
    }

    /// Clicks an element's middle `times` times with `button`.
    #[track_caller]
    pub fn click_element(&self, css: &str, button: u64, times: usize) {
        self.click_at(self.middle(css), button, times);
    }

    /// It waits until the element is enabled.
    #[track_caller]
    pub fn click(&self, css: &str) {
        self.wait(&format!("$({css:?})?.matches(':not(:disabled, [aria-disabled=true])')"));
        self.click_element(css, LEFT, 1);
    }

    #[track_caller]
    pub fn drag_element(&self, from: &str, to: &str) {
        self.wait_for_frames();
        self.drag(self.middle(from), self.middle(to), LEFT);
    }

    #[track_caller]
    pub fn drag_by(&self, css: &str, [x, y]: [i64; 2]) {
        let from = self.middle(css);
        self.drag(from, Pixel { x: from.x + x, y: from.y + y }, LEFT);
        self.wait_for_frames();
    }

    /// Fills in a field and presses Enter.
    #[track_caller]
    pub fn submit(&self, css: &str, text: &str) {
        self.fill(css, text);
        self.tap(Key::Enter);
    }

    /// Says yes to a question that holds these words.
    #[track_caller]
    pub fn agree(&self, words: &str) {
        self.wait_to_read("#question", words);
        self.click("#question-yes");
    }
}
