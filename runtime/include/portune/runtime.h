/* Splits an application's work among its ranks, and looks up its kernels' configurations.
 * docs/runtime.md and docs/lookup.md are the guides.
 *
 * Nothing here communicates or touches a device. The same calls give the same answers, so every
 * rank can make them for itself. Times are in milliseconds, and ranks and offsets count from 0.
 * Later releases add functions and options, and change none. */
#ifndef PORTUNE_RUNTIME_H
#define PORTUNE_RUNTIME_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C */
#include <stdint.h>

#include "portune/answer.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What every function that returns an int returns. After a failure, a handle that it was to make is
 * null, and all else is as it was. */
enum {
  PORTUNE_OK = 0,
  /* A look-up knows none that could run. */
  PORTUNE_NO_CONFIGURATION = 1,
  /* An argument or a file is at fault. */
  PORTUNE_BAD_INPUT = 2,
  /* The machine or a library is. */
  PORTUNE_SYSTEM_ERROR = 3
};

/* Why this thread's last failed call failed. It lasts until the next one fails. */
const char* portune_last_error(void);

/* What is known of one problem on each class of device. */
typedef struct portune_profile portune_profile;

/* `path` is tuning results, or a model that was trained on the problem. `problem` may be null or
 * empty if the file has only one. */
int portune_profile_open(const char* path, const char* problem, portune_profile** profile);
/* Predicts the model's devices from results on any of them. */
int portune_profile_predict(const char* model_path, const char* results_path, const char* problem,
                            portune_profile** profile);
void portune_profile_free(portune_profile* profile);

/* Slices along one axis, and the ranks that could share them. */
typedef struct portune_job portune_job;

/* Every part begins at a multiple of `granularity`, and has no slices or at least `halo`. */
int portune_job_create(int64_t extent, int64_t granularity, int64_t halo, portune_job** job);
/* Adds the next rank, by the name of its device. */
int portune_job_add_rank(portune_job* job, const char* device);
/* Gives a size of the problem, where it is not the one that was tuned. */
int portune_job_set_size(portune_job* job, const char* size, int64_t value);
/* The guide lists the options. */
int portune_job_set(portune_job* job, const char* option, double value);
int portune_job_set_rank(portune_job* job, int rank, const char* option, double value);
void portune_job_free(portune_job* job);

/* Which slices each rank has. It outlives the profile and the job. */
typedef struct portune_split portune_split;

/* Without a profile, all devices are taken to be alike until timings say otherwise. */
int portune_split_create(const portune_profile* profile, const portune_job* job,
                         portune_split** split);
/* Fills two arrays of `ranks` elements. Parts follow each other in the order of the ranks, and a
 * rank that would slow the job has a count of 0. */
int portune_split_parts(const portune_split* split, int ranks, int64_t* offsets, int64_t* counts);
/* That of the whole job, as predicted when the split was made; NaN without a profile. */
int portune_split_predicted_ms(const portune_split* split, double* time_ms);
/* A line for each way in which the job is far from what the profile's model has seen, or an empty
 * text. It lasts as long as the split. */
int portune_split_warnings(const portune_split* split, const char** warnings);
/* Why the rank has no slices, or an empty text if it has some. The text lasts for ever. */
int portune_split_reason(const portune_split* split, int rank, const char** reason);
/* `step_ms` has each rank's time for one step's computing and copying, without its waiting; that of
 * a rank with no slices is ignored. Sets `moved` to 1 if the parts have changed, and otherwise to
 * 0. They change only once two calls agree, and if `steps_left` steps will pay for the move. */
int portune_split_rebalance(portune_split* split, int ranks, const double* step_ms,
                            int64_t steps_left, int* moved);
void portune_split_free(portune_split* split);

/* Which configuration of one problem to run, on any device and at any sizes. Threads may share one.
 * Its configurations, and all texts that come from either, last as long as it does. */
typedef struct portune_tuning portune_tuning;
typedef struct portune_configuration portune_configuration;

/* `path` is tuning results, or a model of shapes. `problem` may be null or empty if the file has
 * only one. */
int portune_tuning_open(const char* path, const char* problem, portune_tuning** tuning);
/* `device` is its name. `backend` is "opencl", "cuda" or null, and `compute_units` may be 0: they
 * tell apart devices of one name. `sizes` has a value for each size of the problem, in their
 * declared order. `answer` may be null. */
int portune_tuning_choose(const portune_tuning* tuning, const char* device, const char* backend,
                          int compute_units, int size_count, const int64_t* sizes,
                          const portune_configuration** configuration, portune_answer* answer);
void portune_tuning_free(portune_tuning* tuning);

/* A parameter's value. A bool is an integer too, any number is a real, and any value is a text. */
int portune_configuration_integer(const portune_configuration* configuration, const char* parameter,
                                  int64_t* value);
int portune_configuration_real(const portune_configuration* configuration, const char* parameter,
                               double* value);
int portune_configuration_text(const portune_configuration* configuration, const char* parameter,
                               const char** value);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming) */

#endif
