//! Generated shapes, tangents, and finding a point of a surface.

use glam::{Vec4, vec2, vec3};
use shadelab::scene::Bounds;
use shadelab::scene::shapes::Shape;

use super::*;

#[test]
fn every_shape_faces_the_way_of_its_normals_and_shows_a_highlight() {
    for (shape, detail) in Shape::ALL.into_iter().flat_map(|shape| [(shape, None), (shape, Some(12))]) {
        let Model { mesh, materials, .. } = shape.model(detail);
        for (area, normals) in areas(&mesh).iter().zip(at_corners(&mesh, &mesh.normals).chunks(3)) {
            assert!(normals.iter().all(|normal| normal.is_normalized()), "{shape:?}");
            assert!(area.dot(normals.iter().sum()) > 0.0, "{shape:?} at {detail:?}");
        }
        // A mirrored texture would give -1.
        let tangents = mesh.with_tangents();
        assert!(
            at_corners(&tangents, tangents.tangents.as_ref().unwrap()).iter().all(|tangent| tangent.w == 1.0),
            "{shape:?}"
        );
        assert!(materials[0].specular.min_element() > 0.0);
    }
}

#[test]
fn shapes_have_their_stated_size_and_follow_detail() {
    let reaches = [Vec3::ONE, Vec3::ONE, vec3(1.0, 0.0, 1.0), vec3(1.0, 0.3, 1.0)];
    for (shape, reach) in [Shape::Sphere, Shape::Cube, Shape::Plane, Shape::Torus].into_iter().zip(reaches) {
        let Bounds { min, max } = shape.model(None).bounds;
        assert_near(&[min, max], &[-reach, reach]);
    }
    let vase = Shape::Vase.model(None).bounds;
    assert_eq!((vase.min.y, vase.max.y), (-1.0, 1.0));
    for shape in Shape::ALL {
        let counts = [0, 8, 32].map(|detail| shape.model(Some(detail)).mesh.triangles().len());
        assert!(0 < counts[0] && counts[0] < counts[1] && counts[1] < counts[2], "{shape:?}: {counts:?}");
    }
}

#[test]
fn tangents_split_a_vertex_where_the_texture_is_mirrored() {
    let text = format!("{VERTICES}v -1 0 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\nf 1/1 3/3 4/2\n");
    let plain = load("a.obj", text).unwrap().mesh;
    let mesh = plain.with_tangents();
    assert_eq!((positions(&mesh), uvs(&mesh)), (positions(&plain), uvs(&plain)));
    let along_u = Vec4::X + Vec4::W;
    assert_eq!(at_corners(&mesh, mesh.tangents.as_ref().unwrap()), [[along_u; 3], [-along_u; 3]].concat());
}

#[test]
fn a_mesh_without_useful_uvs_still_gets_tangents_across_its_normals() {
    for face in ["f 1 3 2", "vt 0 0\nf 1/1 3/1 2/1"] {
        let mesh = load("a.obj", format!("v 0 0 0\nv 0 1 0\nv 0 0 1\n{face}")).unwrap().mesh.with_tangents();
        assert!(mesh.tangents.unwrap().iter().all(|tangent| tangent.truncate().is_normalized() && tangent.x == 0.0));
    }
}

#[test]
fn a_ray_meets_the_first_surface_ahead_from_either_side() {
    let cube = Shape::Cube.model(None).mesh;
    // On the diagonal that two triangles share.
    let outside = cube.hit(vec3(0.5, 0.5, 9.0), Vec3::NEG_Z * 3.0).unwrap();
    assert_eq!((outside.position, outside.normal, outside.uv), (vec3(0.5, 0.5, 1.0), Vec3::Z, vec2(0.75, 0.75)));
    assert_eq!(cube.hit(Vec3::Z * 0.5, Vec3::NEG_Z).unwrap().position, Vec3::NEG_Z);
    assert_eq!(cube.hit(Vec3::Z * 9.0, Vec3::Z), None);
    assert_eq!(cube.hit(vec3(1.5, 0.0, 9.0), Vec3::NEG_Z), None);
}

#[test]
fn the_nearest_point_is_on_a_face_an_edge_or_a_corner() {
    let cube = Shape::Cube.model(None).mesh;
    let from = [vec3(0.2, 0.3, 0.9), vec3(5.0, 0.3, 5.0), Vec3::splat(-4.0)];
    assert_near(
        &from.map(|point| cube.nearest(point).unwrap().position),
        &[vec3(0.2, 0.3, 1.0), vec3(1.0, 0.3, 1.0), Vec3::NEG_ONE],
    );
}
