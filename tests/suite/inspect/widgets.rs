//! The picker and the probe's table, driven through their labels.

use egui::accesskit::Role;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use shadelab::preset::Shown;
use shadelab::shader::inspect::variables;
use shadelab::ui::inspect::{ProbeEvent, ProbeTable, variable_picker};

use super::Scene;

const SOURCE: &str = "
void main() {
    float same = 0.75;
    vec2 across = vec2(gl_FragCoord.x, 7);
    int steps = 40; steps++;
    colour = vec4(same, across, steps);
}";

fn click<State>(ui: &mut Harness<State>, label: &str) {
    ui.get_by_label(label).click();
    ui.run();
}

#[test]
fn two_probes_are_pinned_and_compared() {
    let mut scene = Scene::of(SOURCE);
    let show = |ui: &mut egui::Ui, (table, clicked, event): &mut (ProbeTable, [u32; 2], Option<ProbeEvent>)| {
        let probes: Vec<_> = table.pixels(*clicked).iter().map(|&[x, y]| scene.probe(x, y)).collect();
        *event = table.show(ui, *clicked, &probes.iter().map(Option::as_ref).collect::<Vec<_>>()).or(event.take());
    };
    let mut ui =
        Harness::builder().with_size([280.0, 600.0]).build_ui_state(show, (ProbeTable::default(), [1, 0], None));
    ui.get_by_label("(1.5, 7.0)");
    click(&mut ui, "across");
    assert_eq!(ui.state().2, Some(ProbeEvent::Show("across".into())));
    ui.get_all_by_label("×2").next().unwrap().click();
    ui.run();
    ui.get_by_label("40");

    click(&mut ui, "Pin");
    ui.state_mut().1 = [5, 0];
    ui.run();
    ui.get_by_label("B-A: (4.0, 0.0)");
    ui.get_by_label("0.75");
    click(&mut ui, "Only differences");
    assert!(ui.query_by_label("0.75").is_none());
}

#[test]
fn the_picker_chooses_a_variable_and_a_channel() {
    let variables = variables(Scene::of(SOURCE).frame.picture().program);
    let show = |ui: &mut egui::Ui, shown: &mut Shown| _ = variable_picker(ui, shown, &variables, None);
    let mut ui = Harness::builder().with_size([280.0, 600.0]).build_ui_state(show, Shown::default());
    ui.get_by_role_and_label(Role::ComboBox, "Show").click();
    ui.run();
    ui.get_by_label_contains("across").click();
    ui.run();
    click(&mut ui, "y");
    click(&mut ui, "Signed");
    assert_eq!(*ui.state(), Shown { name: Some("across".into()), channel: Some(1), signed: true, ..Shown::default() });
}
