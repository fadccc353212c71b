//! One small shader for each rule. Inputs have meaningless names unless the rule is about names.

use super::*;
use crate::base::interface::Stage;
use crate::lang::glsl::{active_tokens, trace};

const WORLD: &str = "uniform mat4 model, viewProj; void main() {
    P = vec3(model * vec4(pos, 1)); N = mat3(model) * normal; gl_Position = viewProj * vec4(P, 1); }";
const VIEW: &str = "uniform mat4 modelView, projection; uniform mat3 turn; void main() {
    P = vec3(modelView * vec4(pos, 1)); N = turn * normal; gl_Position = projection * vec4(P, 1); }";

fn bound(vertex: &str, fragment: &str) -> (Graph, Bindings) {
    let vertex = format!(
        "in vec3 pos, normal; in vec2 uv; out vec3 P, N; out vec2 T; {}",
        vertex.replace("main() {", "main() { T = uv;")
    );
    let fragment = format!("in vec3 P, N; in vec2 T; out vec4 o; {fragment}");
    let graph = trace(
        &[(Stage::Vertex, &vertex, &active_tokens(&vertex)), (Stage::Fragment, &fragment, &active_tokens(&fragment))],
        &[],
    )
    .unwrap();
    let bindings = bind(&graph, &graph.inputs, &|_| None);
    (graph, bindings)
}

fn binding<'b>((graph, bindings): &'b (Graph, Bindings), name: &str) -> &'b Binding {
    &bindings.inputs[graph.inputs.iter().position(|input| input.name == name).unwrap_or_else(|| panic!("no {name}"))]
}

/// Each of `expected` is `name = meaning`.
#[track_caller]
fn check(vertex: &str, fragment: &str, expected: &[&str]) {
    let all = bound(vertex, fragment);
    let names = expected.iter().map(|line| line.split(" = ").next().unwrap());
    assert_eq!(names.map(|name| format!("{name} = {}", binding(&all, name).meaning)).collect::<Vec<_>>(), expected);
}

const DIFFUSE: &str = "uniform vec3 q; void main() { o = vec4(dot(N, normalize(q - P))); }";

#[test]
fn a_light_is_in_the_space_of_the_position_that_it_is_subtracted_from() {
    check(WORLD, DIFFUSE, &["q = light.position, world"]);
    check(VIEW, DIFFUSE, &["q = light.position, view", "turn = matrix.normal, view"]);
    let local = "uniform mat4 all; void main() { P = pos; N = normal; gl_Position = all * vec4(pos, 1); }";
    check(local, DIFFUSE, &["q = light.position, model", "all = matrix.model_view_projection"]);
}

#[test]
fn a_normal_matrix_that_moves_a_whole_frame_leads_to_the_space_of_the_lights() {
    let vertex = "uniform mat4 model, view, projection, normalMatrix; in vec3 tangent; out mat3 F; void main() {
        P = vec3(view * model * vec4(pos, 1)); gl_Position = projection * vec4(P, 1);
        F = mat3(normalMatrix) * mat3(tangent, cross(normal, tangent), normal); }";
    let fragment = "in mat3 F; uniform mat4 view; uniform vec3 q; uniform sampler2D bumps; void main() {
        vec3 n = F * (texture(bumps, T).xyz * 2.0 - 1.0); o = vec4(dot(n, normalize(vec3(view * vec4(q, 1)) - P))); }";
    check(vertex, fragment, &["normalMatrix = matrix.normal, view"]);
}

#[test]
fn a_position_that_is_projected_by_mistake_still_shows_what_the_other_inputs_are() {
    let vertex = VIEW.replace("P = vec3(modelView", "P = vec3(projection * modelView");
    let fragment = "uniform vec3 q, eye; uniform float k; void main() { vec3 l = normalize(q - P);
        o = vec4(dot(N, l) + pow(max(dot(reflect(-l, N), normalize(eye - P)), 0.0), k)); }";
    let vertex = vertex.replace("projection * vec4(P, 1)", "projection * modelView * vec4(pos, 1)");
    check(&vertex, fragment, &["k = material.shininess", "q = light.position, clip"]);
}

#[test]
fn a_light_that_the_shader_moves_into_view_space_is_given_in_world_space() {
    let fragment =
        "uniform vec3 q; uniform mat4 view; void main() { o = vec4(dot(N, normalize(vec3(view * vec4(q, 1)) - P))); }";
    check(VIEW, fragment, &["q = light.position, world", "view = matrix.view"]);
}

#[test]
fn a_normal_matrix_leads_to_the_space_of_the_lighting() {
    check(
        &WORLD.replace("mat3(model)", "normalMatrix").replace("uniform", "uniform mat3 normalMatrix; uniform"),
        DIFFUSE,
        &["normalMatrix = matrix.normal, world"],
    );
}

#[test]
fn negations_are_counted_across_calls() {
    let fragment = "uniform vec3 a, b, c; float lit(vec3 way) { return dot(N, -way); }
        void main() { o = vec4(lit(a) + lit(-1.0 * b) + max(-dot(c, N), 0.0)); }";
    check(
        WORLD,
        fragment,
        &["a = light.direction, world, away", "b = light.direction, world, toward", "c = light.direction, world, away"],
    );
}

#[test]
fn a_matrix_is_known_by_its_place_in_the_product() {
    let vertex = "uniform mat4 camMatrix, model, spin; void main() { P = pos; N = normal; gl_Position = camMatrix * model * spin * vec4(pos, 1); }";
    let all = bound(vertex, DIFFUSE);
    assert_eq!(binding(&all, "camMatrix").meaning.role, Role::ViewProjection);
    let of_model = ["model", "spin"].map(|name| binding(&all, name).meaning.role);
    assert!(of_model.contains(&Role::Model) && of_model.contains(&Role::None));
}

#[test]
fn a_position_that_is_seen_from_the_origin_is_in_view_space() {
    let vertex = "uniform mat4 x, y; void main() { P = vec3(x * vec4(pos, 1)); N = mat3(x) * normal; gl_Position = y * vec4(P, 1); }";
    check(
        vertex,
        "void main() { o = vec4(dot(N, normalize(-P))); }",
        &["x = matrix.model_view", "y = matrix.projection"],
    );
}

#[test]
fn row_vectors_are_told_by_the_order_of_operands() {
    let vertex = "uniform mat4 model, view, proj; void main() { P = pos; N = normal; gl_Position = vec4(pos, 1) * model * view * proj; }";
    check(vertex, DIFFUSE, &["view = matrix.view, rows", "proj = matrix.projection, rows"]);
}

#[test]
fn the_camera_and_the_shininess_are_told_by_the_highlight() {
    let fragment = "uniform vec3 a, b; uniform float k; void main() { vec3 l = normalize(b - P), v = normalize(a - P);
        o = vec4(dot(N, l) + pow(max(dot(reflect(-l, N), v), 0.0), k)); }";
    check(WORLD, fragment, &["a = camera.position, world", "b = light.position, world", "k = material.shininess"]);
}

#[test]
fn a_cones_unit_is_whichever_balances_the_comparison() {
    for (test, unit) in [
        ("c > w", "cosine"),
        ("c > cos(w)", "radians"),
        ("acos(c) < radians(w)", "degrees"),
        ("degrees(acos(c)) < w * 0.5", "full_degrees"),
        ("c >= cos(w * 3.14159 / 180.0)", "degrees"),
    ] {
        let fragment = format!(
            "uniform vec3 q, d; uniform float w; void main() {{ vec3 l = normalize(q - P); float c = dot(-l, d); o = {test} ? vec4(dot(N, l)) : vec4(0); }}"
        );
        check(WORLD, &fragment, &["d = light.direction, world, away", &format!("w = light.outer_cone, {unit}")]);
    }
}

#[test]
fn a_ramp_tells_the_inner_cone_from_the_outer() {
    for ramp in ["clamp((c - a) / (b - a), 0.0, 1.0)", "smoothstep(a, b, c)", "(1.0 - smoothstep(b, a, c))"] {
        let fragment = format!(
            "uniform vec3 q, d; uniform float a, b; void main() {{ vec3 l = normalize(q - P); float c = dot(l, d); o = vec4(dot(N, l) * {ramp}); }}"
        );
        check(
            WORLD,
            &fragment,
            &["d = light.direction, world, toward", "a = light.outer_cone, cosine", "b = light.inner_cone, cosine"],
        );
    }
}

#[test]
fn falloff_terms_are_told_by_the_power_of_the_distance() {
    let fragment = "uniform vec3 q; uniform float x, y, z, r; void main() { float d = distance(q, P);
        o = vec4(dot(N, normalize(q - P)) / (x * d * d + y + d * z) * (1.0 - d / r)); }";
    check(WORLD, fragment, &["x = light.quadratic", "y = light.constant", "z = light.linear", "r = light.range"]);
}

#[test]
fn counts_flags_and_type_codes_are_told_by_the_lights_that_they_leave() {
    let fragment = "struct S { int f, t; vec3 p, d; }; uniform S s[4]; uniform int n;
        void main() { o = vec4(0); for (int i = 0; i < n; i++) { if (s[i].f == 0) continue;
            vec3 l = s[i].t == 7 ? normalize(s[i].p - P) : -s[i].d; o += vec4(dot(N, l)); } }";
    check(WORLD, fragment, &["n = light.count", "s[].f = light.enabled", "s[].t = light.kind"]);
    let all = bound(WORLD, fragment);
    assert_eq!(
        (all.1.lights.len(), &binding(&all, "s[].t").start[..], &binding(&all, "s[].f").start[..]),
        (1, &[7.0][..], &[1.0][..])
    );
}

#[test]
fn a_colour_belongs_to_the_light_whose_shading_it_multiplies() {
    let all = bound(
        WORLD,
        "uniform vec3 p, q, a, b; void main() { o = vec4(a * dot(N, normalize(p - P)) + b * dot(N, q), 1); }",
    );
    assert_eq!(["a", "b"].map(|name| binding(&all, name).light), ["p", "q"].map(|name| binding(&all, name).light));
    assert_ne!(binding(&all, "a").light, binding(&all, "b").light);
}

#[test]
fn samplers_are_told_by_what_is_done_with_the_texel() {
    let fragment = "uniform sampler2D a, b, c, d, e; uniform mat4 m; uniform vec3 q; void main() {
        vec3 n = texture(a, T).xyz * 2.0 - 1.0; vec4 s = m * vec4(P, 1);
        float lit = texture(b, s.xy / s.w).r < s.z ? 0.0 : dot(n, q);
        o = texture(c, T) * lit + texture(d, T) * pow(lit, 20.0) + texture(e, vec2(dot(N, q))); }";
    check(WORLD, fragment, &["a = map.normal", "b = map.shadow", "c = map.color", "d = map.specular", "e = map.ramp"]);
}

#[test]
fn attributes_are_told_by_use() {
    let vertex =
        "in vec3 a, b, c; uniform mat4 m; void main() { P = c; N = normalize(b) * a; gl_Position = m * vec4(c, 1); }";
    check(vertex, DIFFUSE, &["c = vertex.position", "a = vertex.color"]);
}

#[test]
fn a_literal_argument_decides_its_branch() {
    let fragment = "uniform vec3 q; float lit(vec3 x, bool far) { if (far) return dot(N, x); else return dot(N, normalize(x - P)); }
        void main() { o = vec4(lit(q, true)); }";
    check(WORLD, fragment, &["q = light.direction, world, toward"]);
}

#[test]
fn of_two_ambient_factors_only_one_starts_dim() {
    let all = bound(WORLD, "uniform vec3 ambientLight, Ka; void main() { o = vec4(ambientLight * Ka, 1); }");
    assert!(binding(&all, "ambientLight").start[0] < 0.2 && binding(&all, "Ka").start[0] > 0.8);
}

#[test]
fn a_colour_that_is_divided_by_255_starts_in_bytes() {
    let all = bound(
        WORLD,
        "uniform vec3 lightPos, lightColor; void main() { o = vec4(lightColor / 255.0 * dot(N, lightPos - P), 1); }",
    );
    assert_eq!(binding(&all, "lightColor").start, [255.0; 3]);
}

#[test]
fn what_the_parser_would_refuse_is_still_followed() {
    let fragment = "/** banner **/ struct Lamp { vec3 at; }; uniform Lamp Lamp;
        void main() { float sample = dot(N, normalize(Lamp.at - P)); o = vec4(sample); }";
    check(WORLD, fragment, &["Lamp.at = light.position, world"]);
}

#[test]
fn stronger_evidence_wins_whenever_it_comes_and_weaker_evidence_adds_details() {
    let (graph, _) = bound(WORLD, DIFFUSE);
    let id = graph.inputs.iter().position(|input| input.name == "q").unwrap();
    let evidence = [
        Evidence::new(id, Role::LightColor, Strength::Name, "name"),
        Evidence::new(id, Role::LightPosition, Strength::Use, "use"),
        Evidence::new(id, Meaning::in_space(Role::LightPosition, Space::View), Strength::Fallback, "fallback"),
        Evidence::new(id, Role::Model, Strength::User, "a role that a vector cannot have"),
    ];
    for turn in 0..evidence.len() {
        let mut in_order = evidence.clone();
        in_order.rotate_left(turn);
        let mut binder = Binder::new(&graph, &graph.inputs);
        binder.weigh(in_order);
        assert_eq!(binder.binding(id).meaning.to_string(), "light.position, view");
        assert_eq!(binder.binding(id).reason, "use");
    }
}

#[test]
fn a_search_that_runs_out_of_budget_says_so() {
    let terms: String = (0..100).map(|term| format!("o += k * vec4(P, {term});")).collect();
    let all = bound(WORLD, &format!("uniform float k; void main() {{ o = vec4(0); {terms} }}"));
    assert!(binding(&all, "k").reason.contains("too many uses"), "{}", binding(&all, "k").reason);
}

#[test]
fn a_near_and_a_far_with_values_are_the_cameras_only_if_they_make_a_depth_linear() {
    let shader = |value: &str| {
        format!("uniform float near = 0.25; uniform float far = 0.75; void main() {{ o = vec4({value}); }}")
    };
    for ramp in ["smoothstep(near, far, gl_FragCoord.x)", "(gl_FragCoord.x - near) / (far - near)"] {
        check(WORLD, &shader(ramp), &["near = none", "far = none"]);
    }
    let linear = "2.0 * near * far / (far + near - (gl_FragCoord.z * 2.0 - 1.0) * (far - near))";
    check(WORLD, &shader(linear), &["near = camera.near", "far = camera.far"]);
}

#[test]
fn a_branch_that_leaves_the_normal_alone_does_not_decide_its_space() {
    let vertex = VIEW.replace("N = turn * normal;", "N = normal == vec3(0) ? normal : turn * normal;");
    check(&vertex, DIFFUSE, &["turn = matrix.normal, view"]);
}

#[test]
fn a_position_is_seen_from_the_origin_after_its_division_by_w() {
    let vertex = "uniform mat4 a, b; void main() { vec4 p = a * vec4(pos, 1); P = p.xyz / p.w; gl_Position = b * p; }";
    check(vertex, "void main() { o = vec4(normalize(-P), 1); }", &["a = matrix.model_view"]);
}
