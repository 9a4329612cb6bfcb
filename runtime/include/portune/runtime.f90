! portune/runtime.h for Fortran 2008, which describes each call. docs/runtime.md and docs/lookup.md
! are the guides.
!
! Compile this file with the application, since no two compilers share a format for modules.
! Handles are type(c_ptr). Texts are Fortran's own, and trailing blanks do not count. Ranks and
! offsets count from 0, as in MPI.
module portune_runtime
  use, intrinsic :: iso_c_binding
  implicit none
  private

  integer(c_int), parameter, public :: portune_ok = 0
  integer(c_int), parameter, public :: portune_no_configuration = 1
  integer(c_int), parameter, public :: portune_bad_input = 2
  integer(c_int), parameter, public :: portune_system_error = 3

  ! portune/answer.h describes these.
  integer(c_int), parameter, public :: portune_device_tuned = 0, portune_device_similar = 1, &
                                       portune_device_family = 2, portune_device_other = 3
  integer(c_int), parameter, public :: portune_size_tuned = 0, portune_size_nearest = 1, &
                                       portune_size_unchecked = 2, portune_size_predicted = 3, &
                                       portune_size_guessed = 4

  type, public :: portune_answer
    integer(c_int) :: device_match, size_match
    character(:), allocatable :: device, sizes, options, defines, compiler_options
  end type

  type, bind(c) :: c_answer
    integer(c_int) :: device_match, size_match
    type(c_ptr) :: device, sizes, options, defines, compiler_options
  end type

  public :: portune_last_error
  public :: portune_tuning_open, portune_tuning_choose, portune_tuning_free
  public :: portune_configuration_integer, portune_configuration_real, portune_configuration_text
  public :: portune_profile_open, portune_profile_predict, portune_profile_free
  public :: portune_job_create, portune_job_add_rank, portune_job_set_size, portune_job_set
  public :: portune_job_set_rank, portune_job_free
  public :: portune_split_create, portune_split_parts, portune_split_predicted_ms
  public :: portune_split_warnings
  public :: portune_split_reason, portune_split_rebalance, portune_split_free

  ! Those that take no text are called as they are.
  interface
    subroutine portune_tuning_free(tuning) bind(c)
      import
      type(c_ptr), value :: tuning
    end subroutine

    subroutine portune_profile_free(profile) bind(c)
      import
      type(c_ptr), value :: profile
    end subroutine

    integer(c_int) function portune_job_create(extent, granularity, halo, job) bind(c)
      import
      integer(c_int64_t), value :: extent, granularity, halo
      type(c_ptr), intent(out) :: job
    end function

    subroutine portune_job_free(job) bind(c)
      import
      type(c_ptr), value :: job
    end subroutine

    integer(c_int) function portune_split_create(profile, job, split) bind(c)
      import
      type(c_ptr), value :: profile, job
      type(c_ptr), intent(out) :: split
    end function

    integer(c_int) function portune_split_parts(split, ranks, offsets, counts) bind(c)
      import
      type(c_ptr), value :: split
      integer(c_int), value :: ranks
      integer(c_int64_t), intent(out) :: offsets(ranks), counts(ranks)
    end function

    integer(c_int) function portune_split_predicted_ms(split, time_ms) bind(c)
      import
      type(c_ptr), value :: split
      real(c_double), intent(out) :: time_ms
    end function

    integer(c_int) function portune_split_rebalance(split, ranks, step_ms, steps_left, moved) &
        bind(c)
      import
      type(c_ptr), value :: split
      integer(c_int), value :: ranks
      real(c_double), intent(in) :: step_ms(ranks)
      integer(c_int64_t), value :: steps_left
      integer(c_int), intent(out) :: moved
    end function

    subroutine portune_split_free(split) bind(c)
      import
      type(c_ptr), value :: split
    end subroutine
  end interface

  interface
    type(c_ptr) function c_last_error() bind(c, name="portune_last_error")
      import
    end function

    integer(c_int) function c_open(path, problem, profile) bind(c, name="portune_profile_open")
      import
      character(kind=c_char), intent(in) :: path(*), problem(*)
      type(c_ptr), intent(out) :: profile
    end function

    integer(c_int) function c_predict(model_path, results_path, problem, profile) &
        bind(c, name="portune_profile_predict")
      import
      character(kind=c_char), intent(in) :: model_path(*), results_path(*), problem(*)
      type(c_ptr), intent(out) :: profile
    end function

    integer(c_int) function c_add_rank(job, device) bind(c, name="portune_job_add_rank")
      import
      type(c_ptr), value :: job
      character(kind=c_char), intent(in) :: device(*)
    end function

    integer(c_int) function c_set_size(job, size, value) bind(c, name="portune_job_set_size")
      import
      type(c_ptr), value :: job
      character(kind=c_char), intent(in) :: size(*)
      integer(c_int64_t), value :: value
    end function

    integer(c_int) function c_set(job, option, value) bind(c, name="portune_job_set")
      import
      type(c_ptr), value :: job
      character(kind=c_char), intent(in) :: option(*)
      real(c_double), value :: value
    end function

    integer(c_int) function c_set_rank(job, rank, option, value) &
        bind(c, name="portune_job_set_rank")
      import
      type(c_ptr), value :: job
      integer(c_int), value :: rank
      character(kind=c_char), intent(in) :: option(*)
      real(c_double), value :: value
    end function

    integer(c_int) function c_warnings(split, warnings) bind(c, name="portune_split_warnings")
      import
      type(c_ptr), value :: split
      type(c_ptr), intent(out) :: warnings
    end function

    integer(c_int) function c_reason(split, rank, reason) bind(c, name="portune_split_reason")
      import
      type(c_ptr), value :: split
      integer(c_int), value :: rank
      type(c_ptr), intent(out) :: reason
    end function

    integer(c_int) function c_tuning(path, problem, tuning) bind(c, name="portune_tuning_open")
      import
      character(kind=c_char), intent(in) :: path(*), problem(*)
      type(c_ptr), intent(out) :: tuning
    end function

    integer(c_int) function c_choose(tuning, device, backend, compute_units, size_count, sizes, &
                                     configuration, answer) bind(c, name="portune_tuning_choose")
      import
      type(c_ptr), value :: tuning
      character(kind=c_char), intent(in) :: device(*), backend(*)
      integer(c_int), value :: compute_units, size_count
      integer(c_int64_t), intent(in) :: sizes(*)
      type(c_ptr), intent(out) :: configuration
      type(c_answer), intent(out) :: answer
    end function

    integer(c_int) function c_integer(configuration, parameter, value) &
        bind(c, name="portune_configuration_integer")
      import
      type(c_ptr), value :: configuration
      character(kind=c_char), intent(in) :: parameter(*)
      integer(c_int64_t), intent(out) :: value
    end function

    integer(c_int) function c_real(configuration, parameter, value) &
        bind(c, name="portune_configuration_real")
      import
      type(c_ptr), value :: configuration
      character(kind=c_char), intent(in) :: parameter(*)
      real(c_double), intent(out) :: value
    end function

    integer(c_int) function c_text(configuration, parameter, value) &
        bind(c, name="portune_configuration_text")
      import
      type(c_ptr), value :: configuration
      character(kind=c_char), intent(in) :: parameter(*)
      type(c_ptr), intent(out) :: value
    end function

    integer(c_size_t) function c_length(text) bind(c, name="strlen")
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  function portune_last_error() result(message)
    character(:), allocatable :: message
    message = from_c(c_last_error())
  end function

  integer(c_int) function portune_profile_open(path, problem, profile) result(status)
    character(*), intent(in) :: path, problem
    type(c_ptr), intent(out) :: profile
    status = c_open(to_c(path), to_c(problem), profile)
  end function

  integer(c_int) function portune_profile_predict(model_path, results_path, problem, profile) &
      result(status)
    character(*), intent(in) :: model_path, results_path, problem
    type(c_ptr), intent(out) :: profile
    status = c_predict(to_c(model_path), to_c(results_path), to_c(problem), profile)
  end function

  integer(c_int) function portune_job_add_rank(job, device) result(status)
    type(c_ptr), intent(in) :: job
    character(*), intent(in) :: device
    status = c_add_rank(job, to_c(device))
  end function

  integer(c_int) function portune_job_set_size(job, size, value) result(status)
    type(c_ptr), intent(in) :: job
    character(*), intent(in) :: size
    integer(c_int64_t), intent(in) :: value
    status = c_set_size(job, to_c(size), value)
  end function

  integer(c_int) function portune_job_set(job, option, value) result(status)
    type(c_ptr), intent(in) :: job
    character(*), intent(in) :: option
    real(c_double), intent(in) :: value
    status = c_set(job, to_c(option), value)
  end function

  integer(c_int) function portune_job_set_rank(job, rank, option, value) result(status)
    type(c_ptr), intent(in) :: job
    integer(c_int), intent(in) :: rank
    character(*), intent(in) :: option
    real(c_double), intent(in) :: value
    status = c_set_rank(job, rank, to_c(option), value)
  end function

  integer(c_int) function portune_split_warnings(split, warnings) result(status)
    type(c_ptr), intent(in) :: split
    character(:), allocatable, intent(out) :: warnings
    type(c_ptr) :: text
    status = c_warnings(split, text)
    warnings = ""
    if (status == portune_ok) warnings = from_c(text)
  end function

  integer(c_int) function portune_split_reason(split, rank, reason) result(status)
    type(c_ptr), intent(in) :: split
    integer(c_int), intent(in) :: rank
    character(:), allocatable, intent(out) :: reason
    type(c_ptr) :: text
    status = c_reason(split, rank, text)
    reason = ""
    if (status == portune_ok) reason = from_c(text)
  end function

  integer(c_int) function portune_tuning_open(path, problem, tuning) result(status)
    character(*), intent(in) :: path, problem
    type(c_ptr), intent(out) :: tuning
    status = c_tuning(to_c(path), to_c(problem), tuning)
  end function

  ! The array knows how many sizes there are.
  integer(c_int) function portune_tuning_choose(tuning, device, backend, compute_units, sizes, &
                                                configuration, answer) result(status)
    type(c_ptr), intent(in) :: tuning
    character(*), intent(in) :: device, backend
    integer(c_int), intent(in) :: compute_units
    integer(c_int64_t), intent(in) :: sizes(:)
    type(c_ptr), intent(out) :: configuration
    type(portune_answer), intent(out) :: answer
    type(c_answer) :: found
    status = c_choose(tuning, to_c(device), to_c(backend), compute_units, size(sizes, kind=c_int), &
                      sizes, configuration, found)
    if (status /= portune_ok) return
    answer%device_match = found%device_match
    answer%size_match = found%size_match
    answer%device = from_c(found%device)
    answer%sizes = from_c(found%sizes)
    answer%options = from_c(found%options)
    answer%defines = from_c(found%defines)
    answer%compiler_options = from_c(found%compiler_options)
  end function

  integer(c_int) function portune_configuration_integer(configuration, parameter, value) &
      result(status)
    type(c_ptr), intent(in) :: configuration
    character(*), intent(in) :: parameter
    integer(c_int64_t), intent(out) :: value
    status = c_integer(configuration, to_c(parameter), value)
  end function

  integer(c_int) function portune_configuration_real(configuration, parameter, value) &
      result(status)
    type(c_ptr), intent(in) :: configuration
    character(*), intent(in) :: parameter
    real(c_double), intent(out) :: value
    status = c_real(configuration, to_c(parameter), value)
  end function

  integer(c_int) function portune_configuration_text(configuration, parameter, value) &
      result(status)
    type(c_ptr), intent(in) :: configuration
    character(*), intent(in) :: parameter
    character(:), allocatable, intent(out) :: value
    type(c_ptr) :: text
    status = c_text(configuration, to_c(parameter), text)
    value = ""
    if (status == portune_ok) value = from_c(text)
  end function

  function to_c(text)
    character(*), intent(in) :: text
    character(len_trim(text) + 1, c_char) :: to_c
    to_c = trim(text) // c_null_char
  end function

  function from_c(pointer) result(text)
    type(c_ptr), intent(in) :: pointer
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(pointer, letters, [c_length(pointer)])
    allocate (character(size(letters)) :: text)
    text = transfer(letters, text)
  end function

end module
