! portune/runtime.h for Fortran 2008, which describes each call. docs/runtime.md is the guide.
!
! Compile this file with the application, since no two compilers share a format for modules.
! Handles are type(c_ptr). Texts are Fortran's own, and trailing blanks do not count. Ranks and
! offsets count from 0, as in MPI.
module portune_runtime
  use, intrinsic :: iso_c_binding
  implicit none
  private

  integer(c_int), parameter, public :: portune_ok = 0
  integer(c_int), parameter, public :: portune_bad_input = 2
  integer(c_int), parameter, public :: portune_system_error = 3

  public :: portune_last_error
  public :: portune_profile_open, portune_profile_predict, portune_profile_free
  public :: portune_job_create, portune_job_add_rank, portune_job_set_size, portune_job_set
  public :: portune_job_set_rank, portune_job_free
  public :: portune_split_create, portune_split_parts, portune_split_predicted_ms
  public :: portune_split_warnings
  public :: portune_split_reason, portune_split_rebalance, portune_split_free

  ! Those that take no text are called as they are.
  interface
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
