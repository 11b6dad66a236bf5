/* dynamics.c - the dynamics: ODE turns contacts, friction, locks and spin into new velocities. */
#include "base/memory.h"
#include "debris/world.h"

#include <ode/ode.h>
#include <pthread.h>
#include <stdalign.h>
#include <string.h>

enum { ITERATIONS = 12, SPARE_BYTES = 1 << 18 };

struct rp_solver {
    dWorldID world;
    dJointGroupID joints;
    dBodyID *bodies;
    bool started;
    dAllocFunction *old_alloc;
    dReallocFunction *old_realloc;
    dFreeFunction *old_free;
    dMessageFunction *old_message;
};

/* ODE's handlers and random numbers belong to the whole process. */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

/* Outside a step, ODE uses memory without checking that it got any. So when there is none it is given some
 * of this, and we stop before the next call. */
static alignas(max_align_t) char spare[SPARE_BYTES];
static size_t spare_used;

static void *take_memory(size_t size)
{
    void *block = malloc(size);
    if (block || size > SPARE_BYTES - spare_used)
        return block;
    block = spare + spare_used;
    spare_used += (size + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
    return block;
}

static void give_back_memory(void *block, size_t size)
{
    (void)size;
    if ((uintptr_t)block - (uintptr_t)spare >= SPARE_BYTES)
        free(block);
}

static void *move_memory(void *block, size_t old_size, size_t size)
{
    void *moved = take_memory(size);
    if (moved && block) {
        memcpy(moved, block, old_size < size ? old_size : size);
        give_back_memory(block, old_size);
    }
    return moved;
}

static void ignore_message(int number, const char *format, va_list arguments)
{
    (void)number;
    (void)format;
    (void)arguments;
}

/* ODE insists on an inertia that it can invert. A needle's is raised a little; one that no body could have
 * gives way to a ball's. */
static dMass mass_of(const rp_rigid *body)
{
    double kg = body->piece->mass_kg, ball = 0.4 * kg * body->radius * body->radius;
    rp_mat3 given = body->piece->inertia;
    double trace = given.row[0].x + given.row[1].y + given.row[2].z, least = 1e-6 * fmax(ball, trace);
    rp_mat3 inertia = rp_mat3_add(given, rp_mat3_diagonal((rp_vec3){least, least, least}));
    const rp_vec3 *r = inertia.row;
    dMass mass;
    dMassSetParameters(&mass, kg, 0, 0, 0, r[0].x, r[1].y, r[2].z, r[0].y, r[0].z, r[1].z);
    if (trace <= 0 || !dMassCheck(&mass))
        dMassSetParameters(&mass, kg, 0, 0, 0, ball, ball, ball, 0, 0, 0);
    return mass;
}

static bool build_world(rp_solver *solver, const rp_world *world)
{
    solver->started = dInitODE2(0);
    if (!solver->started || spare_used > 0)
        return false;
    dRandSetSeed(0);
    solver->world = dWorldCreate();
    solver->joints = dJointGroupCreate(0);
    dWorldSetAutoDisableAverageSamplesCount(solver->world, 0); /* their memory would bypass the handlers */
    dWorldSetCFM(solver->world, 0);
    dWorldSetQuickStepNumIterations(solver->world, ITERATIONS);
    dWorldSetQuickStepW(solver->world, 1.3);
    for (size_t i = 0; i < world->count && spare_used == 0; i++) {
        dMass mass = mass_of(&world->bodies[i]);
        solver->bodies[i] = dBodyCreate(solver->world);
        dBodySetMass(solver->bodies[i], &mass);
    }
    return spare_used == 0;
}

rp_solver *rp_solver_open(const rp_world *world, rp_error *err)
{
    rp_solver *solver = rp_alloc(1, sizeof *solver, err);
    dBodyID *bodies = solver ? rp_alloc(world->count, sizeof(dBodyID), err) : NULL;
    if (!bodies) {
        free(solver);
        return NULL;
    }
    pthread_mutex_lock(&turn);
    *solver = (rp_solver){.bodies = bodies,
                          .old_alloc = dGetAllocHandler(),
                          .old_realloc = dGetReallocHandler(),
                          .old_free = dGetFreeHandler(),
                          .old_message = dGetMessageHandler()};
    spare_used = 0;
    dSetAllocHandler(take_memory);
    dSetReallocHandler(move_memory);
    dSetFreeHandler(give_back_memory);
    dSetMessageHandler(ignore_message);
    if (build_world(solver, world))
        return solver;
    rp_solver_close(solver);
    rp_error_set_memory(err);
    return NULL;
}

void rp_solver_close(rp_solver *solver)
{
    if (solver->world) {
        dJointGroupDestroy(solver->joints);
        dWorldDestroy(solver->world);
    }
    if (solver->started)
        dCloseODE();
    dSetAllocHandler(solver->old_alloc);
    dSetReallocHandler(solver->old_realloc);
    dSetFreeHandler(solver->old_free);
    dSetMessageHandler(solver->old_message);
    pthread_mutex_unlock(&turn);
    free(solver->bodies);
    free(solver);
}

/* A motor of endless strength and no speed holds each locked axis. */
static void add_locks(rp_solver *solver, dBodyID body, const rp_debris_piece *piece)
{
    for (int axis = 0; axis < 3; axis++) {
        rp_vec3 along = rp_vec3_axis(axis);
        if (piece->lock_move & 1U << axis) {
            dJointID motor = dJointCreateLMotor(solver->world, solver->joints);
            dJointAttach(motor, body, NULL);
            dJointSetLMotorNumAxes(motor, 1);
            dJointSetLMotorAxis(motor, 0, 0, along.x, along.y, along.z);
            dJointSetLMotorParam(motor, dParamFMax, dInfinity);
        }
        if (piece->lock_turn & 1U << axis) {
            dJointID motor = dJointCreateAMotor(solver->world, solver->joints);
            dJointAttach(motor, body, NULL);
            dJointSetAMotorNumAxes(motor, 1);
            dJointSetAMotorAxis(motor, 0, 0, along.x, along.y, along.z);
            dJointSetAMotorParam(motor, dParamFMax, dInfinity);
        }
    }
}

static void load_body(rp_solver *solver, dBodyID id, const rp_rigid *body)
{
    if (body->state != RP_RIGID_MOVING) {
        dBodyDisable(id);
        return;
    }
    rp_transform pose = body->pose;
    dBodyEnable(id);
    dBodySetPosition(id, pose.position.x, pose.position.y, pose.position.z);
    dBodySetQuaternion(id, (dQuaternion){pose.rotation.w, pose.rotation.x, pose.rotation.y, pose.rotation.z});
    dBodySetLinearVel(id, body->velocity.x, body->velocity.y, body->velocity.z);
    dBodySetAngularVel(id, body->spin.x, body->spin.y, body->spin.z);
    /* Precession would leak spin into a locked axis, where it is lost. */
    dBodySetGyroscopicMode(id, body->piece->lock_turn == 0);
    if (body->touches)
        add_locks(solver, id, body->piece);
}

static void add_contact(rp_solver *solver, const rp_world *world, const rp_contact *c)
{
    bool a_moves = world->bodies[c->a].state == RP_RIGID_MOVING;
    bool b_moves = c->b != RP_MESH_NONE && world->bodies[c->b].state == RP_RIGID_MOVING;
    rp_vec3 normal = rp_vec3_scale(c->normal, a_moves ? 1 : -1);
    dContact contact = {
        .surface = {.mode = dContactApprox1 | dContactMotionN,
                    .mu = world->config->friction,
                    .motionN = c->least_speed},
        .geom = {.pos = {c->at.x, c->at.y, c->at.z}, .normal = {normal.x, normal.y, normal.z}},
    };
    dJointID joint = dJointCreateContact(solver->world, solver->joints, &contact);
    dJointAttach(joint, solver->bodies[a_moves ? c->a : c->b],
                 a_moves && b_moves ? solver->bodies[c->b] : NULL);
}

static rp_vec3 vec3_from(const dReal *numbers)
{
    return (rp_vec3){numbers[0], numbers[1], numbers[2]};
}

bool rp_solver_step(rp_solver *solver, rp_world *world, rp_error *err)
{
    for (size_t i = 0; i < world->count && spare_used == 0; i++)
        load_body(solver, solver->bodies[i], &world->bodies[i]);
    for (size_t i = 0; i < world->contacts.count && spare_used == 0; i++)
        add_contact(solver, world, &world->contacts.items[i]);
    bool ok = spare_used == 0 && dWorldQuickStep(solver->world, RP_DEBRIS_STEP_S) && spare_used == 0;
    dJointGroupEmpty(solver->joints);
    for (size_t i = 0; ok && i < world->count; i++) {
        if (world->bodies[i].state == RP_RIGID_MOVING) {
            world->bodies[i].velocity = vec3_from(dBodyGetLinearVel(solver->bodies[i]));
            world->bodies[i].spin = vec3_from(dBodyGetAngularVel(solver->bodies[i]));
        }
    }
    return ok || rp_fail_memory(err);
}
