/* mass.c - sums over the tetrahedra between each triangle and one point of the mesh. */
#include "model/mass.h"

/* sum + weight * a * transpose(a) */
static inline rp_mat3 add_square(rp_mat3 sum, rp_vec3 a, double weight)
{
    return (rp_mat3){{rp_vec3_add_scaled(sum.row[0], a, weight * a.x),
                      rp_vec3_add_scaled(sum.row[1], a, weight * a.y),
                      rp_vec3_add_scaled(sum.row[2], a, weight * a.z)}};
}

static rp_mat3 inertia_from_moments(rp_mat3 m)
{
    double trace = m.row[0].x + m.row[1].y + m.row[2].z;
    return rp_mat3_add(rp_mat3_diagonal((rp_vec3){trace, trace, trace}), rp_mat3_scale(m, -1));
}

rp_mass rp_mass_of_mesh(const rp_mesh *mesh)
{
    if (mesh->triangle_count == 0)
        return (rp_mass){0};
    /* Measuring from a point of the mesh keeps the digits of one that is far from the origin. */
    rp_vec3 origin = mesh->points[mesh->triangles[0].point[0]], first = {0};
    rp_mat3 second = {0};
    double volume = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *point = mesh->triangles[i].point;
        rp_vec3 a = rp_vec3_sub(mesh->points[point[0]], origin),
                b = rp_vec3_sub(mesh->points[point[1]], origin);
        rp_vec3 c = rp_vec3_sub(mesh->points[point[2]], origin), sum = rp_vec3_add(rp_vec3_add(a, b), c);
        double six_volumes = rp_vec3_dot(a, rp_vec3_cross(b, c));
        volume += six_volumes;
        first = rp_vec3_add_scaled(first, sum, six_volumes);
        second = add_square(add_square(second, a, six_volumes), b, six_volumes);
        second = add_square(add_square(second, c, six_volumes), sum, six_volumes);
    }
    rp_vec3 centre = rp_vec3_scale(first, volume != 0 ? 0.25 / volume : 0);
    volume /= 6;
    second = add_square(rp_mat3_scale(second, 1.0 / 120), centre, -volume);
    return (rp_mass){volume, volume, rp_vec3_add(origin, centre), inertia_from_moments(second)};
}

rp_mass rp_mass_of_sheets(const rp_mesh *mesh, double thickness)
{
    rp_mass total = {0};
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *point = mesh->triangles[i].point;
        rp_vec3 face = rp_mesh_face_vector(mesh, i), centre = {0};
        double volume = rp_vec3_length(face) / 2 * thickness;
        for (int corner = 0; corner < 3; corner++)
            centre = rp_vec3_add_scaled(centre, mesh->points[point[corner]], 1 / 3.);
        rp_mat3 second = add_square((rp_mat3){0}, rp_vec3_unit(face), volume * thickness * thickness / 12);
        for (int corner = 0; corner < 3; corner++)
            second = add_square(second, rp_vec3_sub(mesh->points[point[corner]], centre), volume / 12);
        total = rp_mass_join(total, (rp_mass){volume, volume, centre, inertia_from_moments(second)});
    }
    return total;
}

rp_mass rp_mass_of_box(rp_box box)
{
    rp_vec3 size = rp_box_size(box);
    double volume = size.x * size.y * size.z;
    rp_vec3 second = rp_vec3_scale((rp_vec3){size.x * size.x, size.y * size.y, size.z * size.z}, volume / 12);
    return (rp_mass){volume, volume, rp_box_centre(box), inertia_from_moments(rp_mat3_diagonal(second))};
}

rp_mass rp_mass_weighing(rp_mass shape, double mass)
{
    shape.inertia = rp_mat3_scale(shape.inertia, shape.mass != 0 ? mass / shape.mass : 0);
    shape.mass = mass;
    return shape;
}

rp_mass rp_mass_mapped(rp_mass mass, rp_affine map)
{
    rp_mat3 m = map.linear;
    return (rp_mass){mass.volume * rp_mat3_determinant(m), mass.mass, rp_affine_apply(map, mass.centre),
                     rp_mat3_multiply(rp_mat3_multiply(m, mass.inertia), rp_mat3_transpose(m))};
}

rp_mass rp_mass_join(rp_mass a, rp_mass b)
{
    double mass = a.mass + b.mass, share = mass != 0 ? b.mass / mass : 0;
    rp_mat3 apart = add_square((rp_mat3){0}, rp_vec3_sub(b.centre, a.centre), a.mass * share);
    return (rp_mass){a.volume + b.volume, mass, rp_vec3_lerp(a.centre, b.centre, share),
                     rp_mat3_add(rp_mat3_add(a.inertia, b.inertia), inertia_from_moments(apart))};
}
