! Makes every call of the Fortran module, and prints the answers. Its argument is a table of times.
program every_call
  use, intrinsic :: iso_c_binding
  use portune_runtime
  implicit none
  type(c_ptr) :: profile, job, split
  character(1000) :: path
  character(20) :: devices(3) = [character(20) :: "fast", "slow", "fast"]
  character(:), allocatable :: reason
  integer(c_int64_t) :: offsets(3), counts(3)
  integer(c_int) :: rank, moved
  real(c_double) :: time_ms

  call get_command_argument(1, path)
  print '(i0)', portune_profile_predict("absent.h5", path, "", profile)
  print '(l1)', index(portune_last_error(), "absent.h5") > 0
  call check(portune_profile_open(path, "", profile))
  call check(portune_job_create(900_c_int64_t, 10_c_int64_t, 0_c_int64_t, job))
  do rank = 1, 3
    call check(portune_job_add_rank(job, devices(rank)))
  end do
  print '(i0)', portune_job_set_size(job, "rows", 0_c_int64_t)
  call check(portune_job_set(job, "work", 9.0_c_double))
  call check(portune_job_set(job, "slice_bytes", 1.0_c_double))
  call check(portune_job_set_rank(job, 2, "memory_bytes", 0.0_c_double))
  call check(portune_split_create(profile, job, split))
  call portune_job_free(job)
  call portune_profile_free(profile)

  call check(portune_split_parts(split, 3, offsets, counts))
  call check(portune_split_predicted_ms(split, time_ms))
  call check(portune_split_reason(split, 2, reason))
  print '(7(i0, 1x), a)', offsets, counts, nint(time_ms), reason
  deallocate (reason)  ! A main program's variables are not freed for it.
  do rank = 1, 2
    call check(portune_split_rebalance(split, 3, [800d0, 100d0, 0d0], 50_c_int64_t, moved))
  end do
  call check(portune_split_parts(split, 3, offsets, counts))
  print '(i0, 3(1x, i0))', moved, counts
  call portune_split_free(split)
  call look_up()

contains

  subroutine look_up()
    type(c_ptr) :: tuning, configuration
    type(portune_answer) :: answer
    integer(c_int64_t) :: no_sizes(0), tile
    real(c_double) :: scale
    character(:), allocatable :: layout
    call get_command_argument(2, path)
    call check(portune_tuning_open(path, "", tuning))
    print '(i0)', portune_tuning_choose(tuning, "A100", "", 0, [1_c_int64_t], configuration, answer)
    call check(portune_tuning_choose(tuning, "NVIDIA A100", "cuda", 108, no_sizes, configuration, &
                                     answer))
    call check(portune_configuration_integer(configuration, "tile", tile))
    call check(portune_configuration_real(configuration, "scale", scale))
    call check(portune_configuration_text(configuration, "layout", layout))
    call portune_tuning_free(tuning)
    print '(2l1, 1x, i0, f4.1, 3(1x, a))', answer%device_match == portune_device_similar, &
        answer%size_match == portune_size_tuned, tile, scale, layout, answer%device, answer%options
  end subroutine

  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status /= portune_ok) then
      print '(a)', portune_last_error()
      error stop
    end if
  end subroutine

end program
