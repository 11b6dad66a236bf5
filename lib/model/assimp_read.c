/* assimp_read.c - the nodes, meshes, skins and clips of FBX and STL files. */
#include "base/memory.h"
#include "model/assimp.h"
#include "model/pose.h"

#include <string.h>

typedef struct reader {
    rp_reading *reading;
    rp_model *model;
    rp_assimp assimp;
    bool is_fbx;
    struct {
        const struct aiNode **items; /* behind each of the model's nodes */
        size_t count, capacity;
    } sources;
    rp_index names; /* bones and channels name their node */
    rp_joints joints;
} reader;

static rp_vec3 vec3_of(struct aiVector3D v)
{
    return (rp_vec3){v.x, v.y, v.z};
}

static rp_affine affine_of(const struct aiMatrix4x4 *m)
{
    return (rp_affine){{{{m->a1, m->a2, m->a3}, {m->b1, m->b2, m->b3}, {m->c1, m->c2, m->c3}}},
                       {m->a4, m->b4, m->c4}};
}

static double setting(const struct aiScene *scene, const char *key, double otherwise)
{
    const struct aiMetadata *all = scene->mMetaData;
    for (unsigned i = 0; all && i < all->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &all->mValues[i];
        if (strcmp(all->mKeys[i].data, key) == 0)
            return entry->mType == AI_INT32    ? (double)*(const int32_t *)entry->mData
                   : entry->mType == AI_FLOAT  ? *(const float *)entry->mData
                   : entry->mType == AI_DOUBLE ? *(const double *)entry->mData
                                               : otherwise;
    }
    return otherwise;
}

/* An FBX file says which axes point right, up and forwards, and how many centimetres its unit has. */
static rp_affine to_metres_upright(const struct aiScene *scene)
{
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    rp_mat3 turn;
    for (int i = 0; i < 3; i++)
        turn.row[i] = rp_vec3_scale(rp_vec3_axis((int)fmax(0, fmin(setting(scene, keys[i][0], i), 2))),
                                    setting(scene, keys[i][1], 1) < 0 ? -1 : 1);
    return (rp_affine){.linear = rp_mat3_scale(rp_mat3_determinant(turn) != 0 ? turn : RP_MAT3_IDENTITY,
                                               setting(scene, "UnitScaleFactor", 1) / 100)};
}

/* The names that assimp makes up are left out. */
static bool add_node(reader *r, const struct aiNode *source, uint32_t parent, rp_error *err)
{
    bool is_root = parent == RP_MESH_NONE;
    const char *name = is_root || source->mName.data[0] == '<' ? "" : source->mName.data;
    rp_affine local =
        is_root && r->is_fbx ? to_metres_upright(r->assimp.scene) : affine_of(&source->mTransformation);
    size_t index = r->sources.count;
    return rp_model_add_node(r->model, name, (uint32_t)index, parent, local, err) &&
           RP_APPEND(&r->sources, source, err) &&
           (rp_index_has(&r->names, name) || rp_index_put(&r->names, name, index, err));
}

static bool read_paint(rp_mesh *out, const struct aiMesh *mesh, unsigned i, rp_error *err)
{
    rp_paint paint = RP_PAINT_PLAIN;
    if (mesh->mColors[0]) {
        const struct aiColor4D *c = &mesh->mColors[0][i];
        paint = (rp_paint){
            .color = {rp_linear_from_srgb(c->r), rp_linear_from_srgb(c->g), rp_linear_from_srgb(c->b), c->a}};
    }
    for (int set = 1; set < RP_UV_SETS && mesh->mTextureCoords[set]; set++)
        memcpy(paint.uvs[set - 1], (float[]){mesh->mTextureCoords[set][i].x, mesh->mTextureCoords[set][i].y},
               sizeof *paint.uvs);
    rp_vec3 uv = mesh->mTextureCoords[0] ? vec3_of(mesh->mTextureCoords[0][i]) : (rp_vec3){0};
    return (rp_vec3_within(uv, RP_MODEL_MAX_COORDINATE) ||
            rp_fail(err, "a texture coordinate is not a number within %g of 0", RP_MODEL_MAX_COORDINATE)) &&
           rp_mesh_add_uv(out, (rp_vec2){uv.x, uv.y}, err) &&
           (!(mesh->mColors[0] || mesh->mTextureCoords[1]) || rp_mesh_set_paint(out, i, paint, err));
}

/* The normals of an STL file say nothing that its corners do not, and are often wrong. */
static bool read_triangles(reader *r, const struct aiMesh *mesh, rp_mesh *out, rp_error *err)
{
    bool has_normals = r->is_fbx && mesh->mNormals, has_uvs = mesh->mTextureCoords[0] || mesh->mColors[0];
    bool ok = rp_reading_count(r->reading, mesh->mNumFaces, mesh->mNumVertices, err);
    for (unsigned i = 0; ok && i < mesh->mNumVertices; i++)
        ok = rp_mesh_add_point(out, vec3_of(mesh->mVertices[i]), err) &&
             (!has_normals || rp_mesh_add_normal(out, vec3_of(mesh->mNormals[i]), err)) &&
             (!has_uvs || read_paint(out, mesh, i, err));
    for (unsigned i = 0; ok && i < mesh->mNumFaces; i++) {
        const unsigned *at = mesh->mFaces[i].mIndices;
        if (mesh->mFaces[i].mNumIndices != 3)
            continue;
        if (at[0] >= mesh->mNumVertices || at[1] >= mesh->mNumVertices || at[2] >= mesh->mNumVertices)
            return rp_fail(err, "a face uses a vertex that is not there; export it again");
        rp_triangle triangle = rp_triangle_plain(at[0], at[1], at[2]);
        if (has_normals)
            memcpy(triangle.normal, triangle.point, sizeof triangle.point);
        if (has_uvs)
            memcpy(triangle.uv, triangle.point, sizeof triangle.point);
        if (mesh->mMaterialIndex < r->model->material_count)
            triangle.material = mesh->mMaterialIndex;
        ok = rp_mesh_add_triangle(out, triangle, err);
    }
    return ok;
}

/* The last joint is the mesh's own node, which carries the points that have no weight. */
static bool read_skin(reader *r, const struct aiMesh *mesh, uint32_t node, rp_surface *surface, rp_error *err)
{
    surface->joints = &r->joints;
    surface->skin = rp_alloc(mesh->mNumVertices, sizeof *surface->skin, err);
    if (!surface->skin || !rp_joints_reset(&r->joints, (size_t)mesh->mNumBones + 1, err))
        return false;
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        const size_t *found = rp_index_find(&r->names, bone->mName.data);
        if (!found)
            return rp_fail(err, "the bone \"%s\" is not in the scene; export it with its skeleton",
                           bone->mName.data);
        r->joints.nodes[i] = (uint32_t)*found;
        r->joints.maps[i] = rp_affine_compose(r->model->nodes[*found].world, affine_of(&bone->mOffsetMatrix));
        for (unsigned j = 0; bone->mWeights && j < bone->mNumWeights; j++)
            if (bone->mWeights[j].mVertexId < mesh->mNumVertices)
                rp_skin_add(&surface->skin[bone->mWeights[j].mVertexId], i,
                            fminf(bone->mWeights[j].mWeight, 1));
    }
    r->joints.nodes[mesh->mNumBones] = node;
    r->joints.maps[mesh->mNumBones] = r->model->nodes[node].world;
    r->joints.count = mesh->mNumBones;
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        if (surface->skin[i].weight[0] == 0) {
            surface->skin[i] = rp_skin_rigid(mesh->mNumBones);
            r->joints.count = (size_t)mesh->mNumBones + 1;
        }
    }
    rp_model_bind(r->model, &r->joints);
    return true;
}

/* assimp gives a weight of 1 where it does not know. */
static bool read_morphs(reader *r, const struct aiMesh *mesh, rp_surface *surface, rp_error *err)
{
    for (unsigned m = 0; m < mesh->mNumAnimMeshes; m++) {
        const struct aiAnimMesh *target = mesh->mAnimMeshes[m];
        rp_morph *morph = rp_reading_count_numbers(r->reading, 3 * (size_t)mesh->mNumVertices, err)
                              ? rp_surface_add_morph(surface, target->mName.data,
                                                     target->mWeight < 1 ? target->mWeight : 0, err)
                              : NULL;
        if (!morph)
            return false;
        for (unsigned i = 0; target->mVertices && i < mesh->mNumVertices && i < target->mNumVertices; i++)
            for (int axis = 0; axis < 3; axis++)
                morph->shifts[i][axis] = (float)rp_vec3_at(
                    rp_vec3_sub(vec3_of(target->mVertices[i]), surface->mesh.points[i]), axis);
    }
    return true;
}

static bool read_meshes(reader *r, uint32_t node, rp_error *err)
{
    const struct aiNode *source = r->sources.items[node];
    bool ok = true;
    for (unsigned i = 0; ok && i < source->mNumMeshes; i++) {
        const struct aiMesh *mesh = r->assimp.scene->mMeshes[source->mMeshes[i]];
        rp_surface surface = {0};
        ok = read_triangles(r, mesh, &surface.mesh, err) && read_morphs(r, mesh, &surface, err) &&
             (mesh->mNumBones == 0 || read_skin(r, mesh, node, &surface, err)) &&
             rp_model_add_surface(r->model, node, &surface, r->model->nodes[node].world, err);
        rp_surface_clear(&surface);
    }
    return ok;
}

static bool read_channel(reader *r, const struct aiNodeAnim *source, rp_channel channel, double ticks_per_s,
                         rp_error *err)
{
    bool turns = channel.property == RP_ROTATION, scales = channel.property == RP_SCALE;
    size_t count = turns    ? source->mNumRotationKeys
                   : scales ? source->mNumScalingKeys
                            : source->mNumPositionKeys,
           width = turns ? 4 : 3;
    if (count == 0)
        return true;
    channel.times_s = (uint32_t)r->model->keys_count;
    channel.values = channel.times_s + 1;
    float *times_s = rp_reading_count_numbers(r->reading, count * (width + 1), err)
                         ? rp_model_add_keys(r->model, count, err)
                         : NULL;
    float *values = times_s ? rp_model_add_keys(r->model, count * width, err) : NULL;
    for (size_t i = 0; values && i < count; i++) {
        if (turns) {
            const struct aiQuatKey *key = &source->mRotationKeys[i];
            times_s[i] = (float)(key->mTime / ticks_per_s);
            memcpy(values + 4 * i, (float[]){key->mValue.x, key->mValue.y, key->mValue.z, key->mValue.w},
                   4 * sizeof *values);
        } else {
            const struct aiVectorKey *key = scales ? &source->mScalingKeys[i] : &source->mPositionKeys[i];
            times_s[i] = (float)(key->mTime / ticks_per_s);
            memcpy(values + 3 * i, &key->mValue, 3 * sizeof *values);
        }
    }
    return values && rp_model_add_channel(r->model, channel, err);
}

static bool read_clip(reader *r, const struct aiAnimation *clip, rp_error *err)
{
    bool ok = rp_model_add_clip(r->model, clip->mName.data, err) != NULL;
    for (unsigned i = 0; ok && i < clip->mNumChannels; i++) {
        const size_t *node = rp_index_find(&r->names, clip->mChannels[i]->mNodeName.data);
        for (int property = RP_TRANSLATION; ok && node && property <= RP_SCALE; property++)
            ok = read_channel(r, clip->mChannels[i],
                              (rp_channel){.node = (uint32_t)*node, .property = (rp_animated)property},
                              clip->mTicksPerSecond > 0 ? clip->mTicksPerSecond : 25, err);
    }
    return ok;
}

static bool read_scene(reader *r, const struct aiScene *scene, rp_error *err)
{
    bool ok = !scene->mRootNode || add_node(r, scene->mRootNode, RP_MESH_NONE, err);
    for (uint32_t i = 0; ok && i < r->sources.count; i++)
        for (unsigned j = 0; ok && j < r->sources.items[i]->mNumChildren; j++)
            ok = add_node(r, r->sources.items[i]->mChildren[j], i, err);
    for (unsigned i = 0; ok && r->is_fbx && i < scene->mNumMaterials; i++) {
        rp_material *material = rp_model_add_material(
            r->model, rp_assimp_material_name(&r->assimp, scene->mMaterials[i]).data, err);
        ok = material && rp_assimp_material(material, &r->assimp, scene->mMaterials[i], "", r->reading, err);
    }
    for (uint32_t i = 0; ok && i < r->sources.count; i++)
        ok = read_meshes(r, i, err);
    for (unsigned i = 0; ok && i < scene->mNumAnimations; i++)
        ok = read_clip(r, scene->mAnimations[i], err);
    return ok;
}

bool rp_assimp_parse(rp_reading *reading, rp_bytes file, const char *format, rp_error *err)
{
    reader r = {reading, reading->model, .is_fbx = strcmp(format, "fbx") == 0};
    bool ok = (rp_assimp_open(&r.assimp, format, file, (rp_bytes){0}, err) ||
               rp_fail_in(err, "is not readable as %s; export it again",
                          r.is_fbx ? "FBX of 2011 or later" : "STL")) &&
              read_scene(&r, r.assimp.scene, err);
    rp_assimp_close(&r.assimp);
    free(r.sources.items);
    rp_index_clear(&r.names);
    rp_joints_clear(&r.joints);
    return ok;
}
