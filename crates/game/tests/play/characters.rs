//! Designing a character, and deleting and restoring one.

use portalspace_base::scene::Look;
use portalspace_game::*;
use portalspace_protocol::message::ClientMessage;

use crate::{
    peer::login,
    sheet::line,
    stage::{REFERENCE, Stage},
};

fn at_the_list() -> Stage {
    let mut stage = Stage::new(REFERENCE);
    stage.connect(Login { quick_start: false, ..login("tester") });
    stage.until(2.0, |stage| stage.phase() == Phase::Characters);
    stage
}

#[test]
fn a_body_and_a_new_accounts_starting_place_are_read_at_the_list() {
    use portalspace_dat::{CharGen, LandblockInfo, MotionTable, SkillTable};
    let mut stage = at_the_list();
    stage.run(1.0);
    let library = &stage.library;
    let choices = library.get::<CharGen>(()).unwrap();
    let heritage = choices.heritages.values().next().unwrap();
    let start = choices.start_areas[heritage.primary_start_areas[0] as usize].positions[0];
    assert!(library.get::<LandblockInfo>(start.cell.landblock()).is_ok());
    assert!(heritage.sexes.values().all(|it| library.get::<MotionTable>(it.motion_table).is_ok()));
    assert!(library.get::<SkillTable>(()).is_ok());
}

fn ask(stage: &mut Stage, command: Command) -> String {
    stage.command(command);
    stage.run(0.5);
    stage.game.refusal().unwrap_or_default().to_owned()
}

fn delete(stage: &mut Stage, character: portalspace_base::Guid) {
    let before = stage.count("CharacterDelete");
    stage.command(Command::Delete(character));
    stage.command(Command::Delete(character));
    assert_eq!(stage.count("CharacterDelete"), before, "asking twice is no answer");
    stage.agree();
    stage.run(0.5);
}

fn design(stage: &mut Stage, command: CreationCommand) -> String {
    ask(stage, Command::Creation(command))
}

fn create(stage: &mut Stage, name: &str) -> String {
    ask(stage, Command::CreateCharacter { name: name.into(), sex: Sex::Male })
}

fn previewed(stage: &Stage) -> Look {
    (*stage.game.preview().unwrap().objects[0].look).clone()
}

fn listed(stage: &Stage) -> Vec<(&str, bool)> {
    stage.game.characters().iter().map(|it| (&*it.name, it.deletion_seconds != 0)).collect()
}

#[test]
fn a_designed_character_enters_with_the_looks_and_figures_that_were_shown() {
    let mut stage = at_the_list();
    design(&mut stage, CreationCommand::Begin);
    stage.until(2.0, |stage| stage.game.preview().is_some());
    design(&mut stage, CreationCommand::Choose(Choice::Sex, 0));
    let male = previewed(&stage);
    design(&mut stage, CreationCommand::Choose(Choice::Sex, 1));
    design(&mut stage, CreationCommand::Choose(Choice::Headgear, 1));
    design(&mut stage, CreationCommand::Shade(Shade::Skin, 0.0));
    let pale = previewed(&stage);
    design(&mut stage, CreationCommand::Shade(Shade::Skin, 1.0));
    let look = previewed(&stage);
    assert!(male.setup != look.setup && pale.appearance.palettes != look.appearance.palettes);

    // From the blank template.
    design(&mut stage, CreationCommand::Choose(Choice::Profession, 0));
    for (id, value) in [(5, 100), (6, 500), (3, 0), (4, 40), (2, 100)] {
        design(&mut stage, CreationCommand::Attribute(id, value));
    }
    for (skill, expertise) in
        [(34, Expertise::Specialised), (33, Expertise::Trained), (14, Expertise::Specialised)]
    {
        assert_eq!(design(&mut stage, CreationCommand::Skill(skill, expertise)), "");
    }
    let form = stage.game.creation().unwrap();
    let values: Vec<_> = form.attributes.iter().map(|it| it.value).collect();
    assert_eq!(
        (values, form.attribute_credits, form.skill_credits),
        (vec![10, 70, 40, 10, 100, 100], 0, 10)
    );

    design(&mut stage, CreationCommand::Finish("mira".into()));
    assert!(stage.game.creation().is_none() && stage.game.preview().is_none());
    stage.command(Command::Enter(stage.game.characters()[0].guid));
    stage.settle(0);
    let drawn =
        stage.session().scene().unwrap().objects.iter().find(|it| it.guid == stage.player());
    assert_eq!(*drawn.unwrap().look, look);
    assert_eq!(stage.session().sheet().unwrap().credits, 10);
    let attributes = form.attributes.iter().map(|it| (it.name, it.value));
    let skills = form.skills.iter().map(|it| (&*it.name, it.value));
    for (name, value) in attributes.chain(form.vitals.iter().copied()).chain(skills) {
        assert_eq!(line(&stage, name).base, value, "{name}");
    }
}

/// A design of this heritage, whose bodies have four colours and two shirts. The first shirt comes in
/// all four. The second has two of them, one that changes nothing, and one that is not the body's.
fn designing_with_two_shirts(heritage: u32) -> Stage {
    use portalspace_base::RecordId;
    use portalspace_dat::{CharGen, ClothingTable, Dye, Garment, Heritage};
    let mut stage = at_the_list();
    stage.run(1.0);
    let choices = stage.library.get::<CharGen>(()).unwrap();
    let own = choices.heritages.values().next().unwrap();
    let mut sex = own.sexes.values().next().unwrap().clone();
    let id = sex.shirts[0].clothing_table;
    let shirt = stage.library.get::<ClothingTable>(id).unwrap_or_else(|_| {
        stage.run(0.5);
        stage.library.get(id).unwrap()
    });
    let dye = || shirt.dyes.values().next().unwrap().clone();
    let all = [21, 22, 23, 24].map(|template| (template, dye()));
    let some = [(99, dye()), (24, dye()), (21, Dye::default()), (22, dye())];
    sex.clothing_colours = vec![21, 22, 23, 24];
    sex.shirts.clear();
    for (id, dyes) in [(0x1000_F000, all), (0x1000_F001, some)] {
        stage.supply(RecordId(id), &ClothingTable { dyes: dyes.into(), fits: shirt.fits.clone() });
        sex.shirts.push(Garment { clothing_table: RecordId(id), ..Garment::default() });
    }
    let heritages = [(heritage, Heritage { sexes: [(1, sex)].into(), ..own.clone() })].into();
    stage.supply((), &CharGen { heritages, ..CharGen::clone(&choices) });
    design(&mut stage, CreationCommand::Begin);
    stage.until(2.0, |stage| stage.game.preview().is_some());
    stage
}

/// How many options a choice has, and which is picked.
fn offered(stage: &Stage, choice: Choice) -> (usize, usize) {
    let form = stage.game.creation().unwrap();
    let field = form.choices.iter().find(|it| it.choice == choice).unwrap();
    (field.options.len(), field.chosen)
}

#[test]
fn a_garment_is_offered_in_only_the_colours_that_it_has() {
    let mut stage = designing_with_two_shirts(1);
    design(&mut stage, CreationCommand::Choose(Choice::Shirt, 0));
    design(&mut stage, CreationCommand::Choose(Choice::ShirtColour, 3));
    assert_eq!(offered(&stage, Choice::ShirtColour), (4, 3));
    design(&mut stage, CreationCommand::Choose(Choice::Shirt, 1));
    assert_eq!(offered(&stage, Choice::ShirtColour), (2, 0));
    design(&mut stage, CreationCommand::Choose(Choice::ShirtColour, 1));
    design(&mut stage, CreationCommand::Finish("Mira".into()));
    let shirt = stage.sent.iter().find_map(|(_, message)| match message {
        ClientMessage::CharacterCreate(character) => Some(character.looks.shirt),
        _ => None,
    });
    assert_eq!(shirt.map(|it| (it.style, it.color)), Some((1, 24)));
}

#[test]
fn a_gear_knight_is_offered_and_shown_no_clothes_since_ace_gives_none() {
    let [human, knight] = [1, 6].map(designing_with_two_shirts);
    let has_shirt = |stage| previewed(stage).appearance.parts.iter().any(|it| it.part == 9);
    assert!(has_shirt(&human) && !has_shirt(&knight));
    let counts = [Choice::Shirt, Choice::ShirtColour].map(|choice| offered(&knight, choice).0);
    assert_eq!(counts, [0, 0]);
}

#[test]
fn an_olthoi_is_offered_no_attributes_or_skills_since_ace_decides_them() {
    let forms = [1, 12, 13].map(|it| designing_with_two_shirts(it).game.creation().unwrap());
    let offered = forms.map(|it| (it.attributes.len(), !it.skills.is_empty()));
    assert_eq!(offered, [(6, true), (0, false), (0, false)]);
}

#[test]
fn what_a_design_cannot_have_is_refused_in_words_and_the_design_stays() {
    let mut stage = at_the_list();
    assert!(
        design(&mut stage, CreationCommand::Shuffle).contains("No character is being designed")
    );
    create(&mut stage, "Ann");
    design(&mut stage, CreationCommand::Begin);
    let form = stage.game.creation().unwrap();
    for (command, words) in [
        (
            CreationCommand::Skill(34, Expertise::Trained),
            "takes 16 skill credits, and there are 14",
        ),
        (CreationCommand::Skill(14, Expertise::Untrained), "Everybody is trained in Arcane Lore"),
        (CreationCommand::Skill(18, Expertise::Specialised), "Credits cannot buy"),
        (CreationCommand::Skill(1, Expertise::Trained), "no such skill"),
        (CreationCommand::Attribute(0, 50), "no such attribute"),
        (CreationCommand::Choose(Choice::Heritage, 1), "no such choice"),
        (CreationCommand::Shade(Shade::Hair, f64::NAN), ""),
        (CreationCommand::Finish("<b>".into()), "only the letters"),
        (CreationCommand::Finish("ann".into()), "That name is taken"),
    ] {
        let refusal = design(&mut stage, command.clone());
        assert!(refusal.contains(words), "{command:?}: {refusal}");
        assert_eq!(stage.game.creation().as_ref(), Some(&form));
    }
    design(&mut stage, CreationCommand::Cancel);
    assert_eq!((stage.game.creation(), stage.count("CharacterCreate")), (None, 2));
}

#[test]
fn a_deleted_character_can_be_restored_until_its_time_is_up() {
    let mut stage = at_the_list();
    create(&mut stage, "Ann");
    create(&mut stage, "Bea");
    let bea = stage.game.characters()[1].guid;
    delete(&mut stage, bea);
    let deletion = ClientMessage::CharacterDelete { account: "tester".into(), slot: 1 };
    assert_eq!(stage.sent.last().unwrap().1, deletion);
    assert_eq!(listed(&stage), [("Ann", false), ("Bea", true)]);
    assert_eq!(ask(&mut stage, Command::Enter(bea)), "Bea has been deleted.");
    assert_eq!(ask(&mut stage, Command::Restore(bea)), "");
    assert_eq!(listed(&stage), [("Ann", false), ("Bea", false)]);

    // Deleting frees the name at once.
    delete(&mut stage, bea);
    assert_eq!(create(&mut stage, "Bea"), "");
    assert_eq!(ask(&mut stage, Command::Restore(bea)), "That name is taken.");
    stage.frame_rate = 1;
    stage.run(3600.0);
    assert!(ask(&mut stage, Command::Restore(bea)).contains("too late"));
    assert_eq!(stage.phase(), Phase::Characters);
    let ann = stage.game.characters()[0].guid;
    delete(&mut stage, ann);
    assert_eq!(listed(&stage), [("Ann", true), ("Bea", false)]);
}

#[test]
fn a_full_account_is_told_so() {
    let mut stage = at_the_list();
    let refusals: Vec<_> =
        ('a'..='l').map(|end| create(&mut stage, &format!("Ann{end}"))).collect();
    assert_eq!(refusals.concat(), "This account has room for only 11 characters.");
    assert_eq!(design(&mut stage, CreationCommand::Begin), refusals[11]);
    assert_eq!((stage.game.creation(), stage.count("CharacterCreate")), (None, 11));
}

#[test]
fn a_design_outlasts_its_connection_and_asks_before_it_loses_points() {
    let mut first = at_the_list();
    for command in [
        CreationCommand::Begin,
        CreationCommand::Attribute(1, 90),
        CreationCommand::Name("Mi".into()),
    ] {
        design(&mut first, command);
    }
    let (form, mut stage) = (first.game.creation(), at_the_list());
    let now = stage.now();
    stage.game.resume_creation(now, first.game.take_creation().unwrap());
    assert_eq!(stage.game.creation(), form);

    design(&mut stage, CreationCommand::Finish("Mira".into()));
    assert!(stage.game.question().unwrap().text.contains("The 10 that are left"));
    design(&mut stage, CreationCommand::Attribute(1, 95));
    assert!(stage.game.question().is_none(), "it was about the design as it stood");
    design(&mut stage, CreationCommand::Finish("Mira".into()));
    assert_eq!(stage.count("CharacterCreate"), 0);
    stage.agree();
    stage.run(0.5);
    assert_eq!(listed(&stage), [("Mira", false)]);
}
