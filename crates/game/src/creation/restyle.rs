//! A design that stands for a character who exists, so that a barber can change their looks. The
//! designer counts through lists, but a barber's messages name the records themselves.

use std::cmp::Reverse;

use fastrand::Rng;
use portalspace_base::{
    RecordId,
    scene::{Appearance, Look},
};
use portalspace_dat::{HairStyle, Library, Missing, PaletteSet, Setup};
use portalspace_protocol::message::BarberChoices;

use super::{Choice, ChoiceField, Creation, Shade};
use crate::Sex;

/// The part of a body that a barber works on.
const HEAD: u8 = 16;
const FACE: [Choice; 6] = [
    Choice::Hair,
    Choice::HairColour,
    Choice::Eyes,
    Choice::EyeColour,
    Choice::Nose,
    Choice::Mouth,
];
const EMPYREAN: u32 = 9;
/// Bodies that come with and without an ornament: the Umbraen, the Penumbraen and the Undead.
const ORNAMENTS: [(&str, u32, u32); 10] = [
    ("Crown", 0x0200_196F, 0x0200_1A5F),
    ("Crown", 0x0200_1972, 0x0200_1A5F),
    ("Crown", 0x0200_1970, 0x0200_1A5E),
    ("Crown", 0x0200_196E, 0x0200_1A5D),
    ("Crown", 0x0200_1971, 0x0200_1A5D),
    ("Crown", 0x0200_196D, 0x0200_1A5C),
    ("Flames", 0x0200_1A9C, 0x0200_1A9E),
    ("Flames", 0x0200_1A9D, 0x0200_1A96),
    ("Flames", 0x0200_1AA0, 0x0200_1A9F),
    ("Flames", 0x0200_1AA1, 0x0200_1AA2),
];

pub(crate) struct Restyle {
    design: Creation,
    /// Whether the character has the crown, the flames or the floating of their heritage.
    pub(crate) ornamented: bool,
}

impl Restyle {
    /// The design nearest to how the character looks now.
    pub(crate) fn of(
        (heritage, gender): (u32, u32),
        now: &BarberChoices,
        worn: &Look,
        library: &Library,
    ) -> Result<Self, Missing> {
        let mut design = Creation::new(library, Sex::Male, &mut Rng::with_seed(0))?;
        design.picks = Default::default();
        let heritage = design.heritages.iter().position(|&id| id == heritage);
        design.picks[Choice::Heritage as usize] = heritage.ok_or(Missing::Absent)?;
        let sex = design.sexes().iter().position(|&(id, _)| id == gender);
        design.picks[Choice::Sex as usize] = sex.ok_or(Missing::Absent)?;

        let body = design.body();
        // Every set is asked for before any is waited for.
        let shade = |set, palette| shade_of(palette, set, library);
        let skin = shade(body.skin, now.skin_palette);
        let hair: Vec<_> =
            body.hair_colours.iter().map(|&it| shade(it, now.hair_palette)).collect();
        let (skin, hair) = (skin?, hair.into_iter().collect::<Result<Vec<_>, _>>()?);
        let hair_colour = hair.iter().position(Option::is_some);
        let likeness = |style: &HairStyle| {
            let (setup, parts) =
                (style.setup.some().unwrap_or(body.setup), &style.appearance.parts);
            (
                head_of(style) == now.head,
                setup == now.setup || without_ornament(setup) == Some(now.setup),
                swap_of(&style.appearance).0 == now.hair_texture,
                parts.iter().filter(|it| worn.appearance.parts.contains(it)).count(),
            )
        };
        let has = |changes: &Appearance, texture| swap_of(changes).0 == texture;
        let picks = [
            (0..body.hair_styles.len()).min_by_key(|&it| Reverse(likeness(&body.hair_styles[it]))),
            hair_colour,
            body.eyes.iter().position(|it| {
                has(&it.appearance, now.eyes_texture) || has(&it.bald_appearance, now.eyes_texture)
            }),
            body.eye_colours.iter().position(|&it| it == now.eyes_palette),
            body.noses.iter().position(|it| has(&it.appearance, now.nose_texture)),
            body.mouths.iter().position(|it| has(&it.appearance, now.mouth_texture)),
        ];
        for (choice, pick) in FACE.into_iter().zip(picks) {
            design.picks[choice as usize] = pick.unwrap_or(0);
        }
        design.shade(Shade::Skin, skin.unwrap_or(0.5));
        design.shade(Shade::Hair, hair_colour.and_then(|it| hair[it]).unwrap_or(0.5));
        let ornamented = now.option == 0 && ORNAMENTS.iter().all(|it| it.2 != now.setup.0);
        Ok(Self { design, ornamented })
    }

    pub(crate) fn choices(&self) -> Vec<ChoiceField> {
        self.open_choices().map(|choice| self.design.field(choice)).collect()
    }

    pub(crate) fn shades(&self) -> Vec<(Shade, f64)> {
        [Shade::Skin, Shade::Hair].map(|it| (it, self.design.shades[it as usize])).into()
    }

    /// The name of what `ornamented` gives this body, if anything.
    pub(crate) fn ornament(&self) -> Option<&'static str> {
        let of_setup = ORNAMENTS.iter().find(|it| it.1 == self.style_setup().0).map(|it| it.0);
        of_setup.or(self.is_empyrean().then_some("Floating"))
    }

    pub(crate) fn choose(&mut self, choice: Choice, option: usize) -> Result<(), String> {
        if !self.open_choices().any(|open| open == choice) {
            return Err("A barber cannot change that".into());
        }
        self.design.choose(choice, option)
    }

    pub(crate) fn shade(&mut self, shade: Shade, value: f64) {
        self.design.shade(shade, value);
    }

    pub(crate) fn shuffle(&mut self, random: &mut Rng) {
        let kept = self.has_body_style().then(|| self.design.pick(Choice::Hair));
        self.design.shuffle(random);
        if let Some(style) = kept {
            self.design.picks[Choice::Hair as usize] = style;
        }
    }

    /// The character in these looks, wearing all that `worn` has below the neck.
    pub(crate) fn look(&self, worn: &Look, library: &Library) -> Result<Look, Missing> {
        let mut look = self.design.body().look(library, &self.design.looks().features())?;
        look.setup = self.setup();
        // The server lists bare parts too, which would hide those of another body.
        let bare = library.get::<Setup>(worn.setup)?;
        let (new, old) = (&mut look.appearance, &worn.appearance);
        let faces: Vec<_> = new.palettes.iter().map(|it| (it.offset, it.length)).collect();
        new.palettes
            .extend(old.palettes.iter().filter(|it| !faces.contains(&(it.offset, it.length))));
        new.textures.extend(old.textures.iter().filter(|it| it.part != HEAD));
        new.parts.extend(old.parts.iter().filter(|it| {
            it.part != HEAD && bare.parts.get(usize::from(it.part)) != Some(&it.mesh)
        }));
        Ok(look)
    }

    pub(crate) fn request(&self, library: &Library) -> Result<BarberChoices, Missing> {
        let (design, body) = (&self.design, self.design.body());
        let palette = |set: Option<&RecordId>, shade: Shade| {
            let set = library.get::<PaletteSet>(*set.ok_or(Missing::Absent)?)?;
            set.pick(design.shades[shade as usize]).ok_or(Missing::Absent)
        };
        let swap = |changes: Option<&Appearance>| changes.map(swap_of).unwrap_or_default();
        // ACE takes no head and no hair for a style that is a whole body.
        let style = self.style().filter(|_| !self.has_body_style());
        let is_bald = style.is_some_and(|it| it.bald);
        let eyes = body.eyes.get(design.pick(Choice::Eyes));
        let (hair_texture, default_hair_texture) = swap(style.map(|it| &it.appearance));
        let (eyes_texture, default_eyes_texture) =
            swap(eyes.map(|it| if is_bald { &it.bald_appearance } else { &it.appearance }));
        let (nose_texture, default_nose_texture) =
            swap(body.noses.get(design.pick(Choice::Nose)).map(|it| &it.appearance));
        let (mouth_texture, default_mouth_texture) =
            swap(body.mouths.get(design.pick(Choice::Mouth)).map(|it| &it.appearance));
        let hair_set = body.hair_colours.get(design.pick(Choice::HairColour));
        let eyes_palette = body.eye_colours.get(design.pick(Choice::EyeColour));
        Ok(BarberChoices {
            base_palette: body.base_palette,
            head: style.map(head_of).unwrap_or_default(),
            hair_texture,
            default_hair_texture,
            eyes_texture,
            default_eyes_texture,
            nose_texture,
            default_nose_texture,
            mouth_texture,
            default_mouth_texture,
            skin_palette: palette(Some(&body.skin), Shade::Skin)?,
            hair_palette: palette(hair_set, Shade::Hair)?,
            eyes_palette: eyes_palette.copied().unwrap_or_default(),
            setup: self.setup(),
            option: (self.is_empyrean() && !self.ornamented).into(),
            spare_option: 0,
        })
    }

    /// ACE knows a style by its head alone, and checks the rest against the first style with that
    /// head. It answers a mismatch with silence, and keeps the fee.
    pub(crate) fn server_knows_style(&self) -> bool {
        let Some(style) = self.style().filter(|_| !self.has_body_style()) else { return true };
        let body = self.design.body();
        let first =
            body.hair_styles.iter().find(|it| head_of(it) == head_of(style)).unwrap_or(style);
        let setup = self.setup();
        let is_listed = ORNAMENTS.iter().any(|it| it.1 == setup.0 || it.2 == setup.0);
        swap_of(&first.appearance) == swap_of(&style.appearance)
            && first.bald == style.bald
            && (is_listed || setup == first.setup || setup == body.setup)
    }

    fn open_choices(&self) -> impl Iterator<Item = Choice> {
        FACE.into_iter().filter(|&choice| choice != Choice::Hair || !self.has_body_style())
    }

    fn style(&self) -> Option<&HairStyle> {
        self.design.body().hair_styles.get(self.design.pick(Choice::Hair))
    }

    /// For a Gear Knight or an Olthoi a style is a whole body, which ACE's barber cannot change.
    fn has_body_style(&self) -> bool {
        self.style().is_some_and(|style| style.appearance.parts.len() > 1)
    }

    fn is_empyrean(&self) -> bool {
        self.design.heritages[self.design.pick(Choice::Heritage)] == EMPYREAN
    }

    fn style_setup(&self) -> RecordId {
        self.style().and_then(|style| style.setup.some()).unwrap_or(self.design.body().setup)
    }

    fn setup(&self) -> RecordId {
        let own = self.style_setup();
        without_ornament(own).filter(|_| !self.ornamented).unwrap_or(own)
    }
}

fn without_ornament(setup: RecordId) -> Option<RecordId> {
    ORNAMENTS.iter().find(|it| it.1 == setup.0).map(|it| RecordId(it.2))
}

fn head_of(style: &HairStyle) -> RecordId {
    if let [head] = style.appearance.parts[..] { head.mesh } else { RecordId::NONE }
}

/// The new texture of a feature, and the one that it replaces.
fn swap_of(changes: &Appearance) -> (RecordId, RecordId) {
    changes.textures.first().map(|swap| (swap.new, swap.old)).unwrap_or_default()
}

/// The shade that picks `palette` from `set`, if it is there.
fn shade_of(palette: RecordId, set: RecordId, library: &Library) -> Result<Option<f64>, Missing> {
    let set = match library.get::<PaletteSet>(set) {
        Err(Missing::Pending) => return Err(Missing::Pending),
        set => set.unwrap_or_default(),
    };
    let index = set.palettes.iter().position(|&it| it == palette);
    Ok(index.map(|index| (index as f64 + 0.5) / set.palettes.len() as f64))
}
