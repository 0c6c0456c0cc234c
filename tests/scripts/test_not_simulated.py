"""Classes and members that are not modelled: named once, and never given a made-up value."""

import pytest
from scripts.programs import codes, failure, once, only_error, output, printed
from support import checked, problems

HEIGHT = "WsfTerrain.Elevation(1, 2)"


def test_each_class_and_member_is_one_warning():
    code = f"""double h = {HEIGHT} + WsfTerrain.Other();
        WsfWeapon w = PLATFORM.Weapon("gun"); w.Fire(h); PLATFORM.Weapon("b").Fire().Twice();
        Array<WsfWeapon> all; foreach (WsfWeapon each in all) writeln(each.Name() + h);"""
    text = f"platform p WSF_PLATFORM {once(code) * 2} end_platform"
    assert codes(text) == ["not-simulated"] * 3
    named = [each["message"].split("`")[1] for each in problems(text, "warning", lint=False)]
    assert named == ["WsfTerrain", "WsfWeapon", "WsfPlatform.Weapon"]
    assert checked(text).scenario is None
    assert codes(text, skip_unsupported=True) == ["left-out"] * 3


def test_typos_and_other_mistakes_stay_errors():
    assert "`WsfSimulation`" in only_error(once("WsfSimulaton.EndTime();"))[1]
    assert "must be `int`" in only_error(once(f'int n = {HEIGHT}; n = "x";'))[1]


@pytest.mark.parametrize(
    "code",
    [
        f"write({HEIGHT});",
        f"double h = {HEIGHT}; double twice = 2 * h; write(twice);",
        f"double h; h = {HEIGHT}; write(h);",
        f"static double h = {HEIGHT}; write(h);",
        f"bool low = true; if ({HEIGHT} > 5) low = false; else write(0); write(low);",
        f"double h; double old; for (int i = 0; i < 2; i++) {{ write(old); old = h; h = {HEIGHT}; }}",
        f"Array<double> all; all.PushBack({HEIGHT}); write(all.Size());",
        f"Map<int,double> all; all[1] = {HEIGHT}; write(all[1]);",
        f'WsfMessage m = WsfMessage(); m.SetPriority({HEIGHT}); write(m.Priority());',
        f"int n; while (true) {{ n++; if ({HEIGHT} > 0) break; }} write(n);",
        f"for (int i = 0; i < {HEIGHT}; i++) write(i);",
        f"int n; while (n < 5) n += {HEIGHT};",
        "WsfTrack t; write(t.IsValid()); write(t == null);",
    ],
)  # fmt: skip
def test_dependent_statements_are_left_out(code):
    assert printed(f'write("<"); {code} write(">");', skip_unsupported=True) == "<>"


def test_nothing_runs_after_a_return_that_may_have_been_taken():
    code = f"write(1); if ({HEIGHT} > 0) return; write(2);"
    assert printed(code, skip_unsupported=True) == "1"


def test_dependence_reaches_other_scripts_in_any_order():
    text = f"""script_variables double ground; double safe = 5; end_script_variables
    script double Clearance() return 100 - Ground(); end_script
    script double Ground() return ground; end_script
    platform first WSF_PLATFORM {once("writeln(Clearance()); writeln(safe);")} end_platform
    platform second WSF_PLATFORM on_initialize ground = {HEIGHT}; end_on_initialize end_platform"""
    assert output(text, skip_unsupported=True) == "5"
    said = " ".join(checked(text, skip_unsupported=True).scenario.left_out)
    assert all(f"`{name}`" in said for name in ("WsfTerrain", "ground", "Ground", "Clearance"))


def test_unused_type_taints_nothing():
    before = f"""script_variables double ground = 3; end_script_variables
    platform_type T WSF_PLATFORM on_initialize ground = {HEIGHT}; end_on_initialize end_platform_type"""
    assert printed("write(ground);", before, skip_unsupported=True) == "3"


def test_selection_is_not_made_up():
    text = f"""platform p WSF_PLATFORM
       add processor out WSF_SCRIPT_PROCESSOR internal_link sorter
          on_initialize PROCESSOR.SendMessage(WsfMessage()); end_on_initialize
       end_processor
       add processor sorter WSF_MESSAGE_PROCESSOR
          process select script return {HEIGHT} > 0; end_script end_select end_process
       end_processor
    end_platform"""
    assert "not simulated" in failure(text, skip_unsupported=True).message


FLEET = """platform a WSF_PLATFORM
   add sensor r WSF_RADAR_SENSOR end_sensor add processor t WSF_TASK_PROCESSOR end_processor
   add mover WSF_SPACE_MOVER end_mover add fuel WSF_TABULAR_RATE_FUEL end_fuel
end_platform
platform b WSF_PLATFORM add mover WSF_AIR_MOVER end_mover add fuel WSF_FUEL end_fuel end_platform"""
A = 'WsfPlatform a = WsfSimulation.FindPlatform("a"); string r = "r";'


@pytest.mark.parametrize(
    ("code", "part"),
    [
        ("a.Sensor(r).TurnOn();", "sensor `r`"),
        ('WsfPlatformPart kept = a.Processor("" + "t"); kept.Name();', "processor `t`"),
        ("a.Fuel().QuantityRemaining();", "fuel"),
        ("a.GoToSpeed(5);", "mover"),
    ],
)
def test_failure_for_want_of_a_left_out_part_names_it(code, part):
    stopped = failure(once(A + code, FLEET), skip_unsupported=True)
    assert f"the {part} of `a` is not simulated" in stopped.message


def test_left_out_part_is_not_blamed_for_another_null():
    code = f'{A} if (!a.Sensor(r).IsValid()) a.Sensor("q" + r).TurnOn();'
    stopped = failure(once(code, FLEET), skip_unsupported=True)
    assert stopped.message == "`TurnOn` was called on null"
