"""One job over TCP between hosts that share no files. Each is a set of namespaces."""

import shutil
import subprocess
import unittest
from pathlib import Path

import scaling
from case import SHORT_LEASE, Case, run
from jobs import BUILD, recovery_options

# The bridge between them is in the test's own network namespace, which has no way out.
ADDRESSES = {"head": "192.0.2.1", "alpha": "192.0.2.2", "beta": "192.0.2.3"}
NAMESPACES = ("--net", "--uts", "--mount")


class Hosts(Case):
    """mpirun and the root are on `head`, which has the problem's files and no device."""

    def setUp(self):
        super().setUp()
        self.require_isolation()
        names = self.site.folder / "hosts"
        names.write_text(
            "127.0.0.1 localhost\n" + "".join(f"{ip} {host}\n" for host, ip in ADDRESSES.items())
        )
        self.mount("--bind", names, "/etc/hosts")
        run("ip", "link", "add", "name", "switch", "up", "type", "bridge")
        self.addCleanup(run, "ip", "link", "delete", "dev", "switch")
        self.holders = {host: self.boot(host) for host in ADDRESSES}
        self.site.environment["OMPI_MCA_btl"] = "self,tcp"

    def boot(self, host):
        """Returns the id of a process that keeps the host's namespaces alive."""
        holder = self.enterContext(
            subprocess.Popen(
                ["unshare", *NAMESPACES, "sh", "-c", "echo; exec cat"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
        )
        holder.stdout.readline()
        cable = ("type", "veth", "peer", "name", "eth0", "netns", str(holder.pid))
        run("ip", "link", "add", "name", host, "master", "switch", "up", *cable)
        self.addCleanup(run, "ip", "link", "delete", "dev", host)
        own_folders = [self.site.tmp] if host == "head" else [self.site.tmp, self.site.work]
        for command in (
            ("hostname", host),
            ("ip", "address", "add", f"{ADDRESSES[host]}/24", "dev", "eth0"),
            ("ip", "link", "set", "eth0", "up"),
            ("ip", "link", "set", "lo", "up"),
            *(("mount", "-t", "tmpfs", "tmpfs", folder) for folder in own_folders),
        ):
            run("nsenter", "--target", str(holder.pid), *NAMESPACES, *command)
        return holder.pid

    def enter(self, host):
        return ["nsenter", f"--target={self.holders[host]}", *NAMESPACES]

    def mpirun(self, *options):
        agent = self.site.folder / "agent"
        cases = "".join(f"{host}) enter='{' '.join(self.enter(host))}';; " for host in ADDRESSES)
        agent.write_text(
            f"#!/bin/sh\ncase $1 in {cases}esac\nshift\n"
            'exec $enter env -u OCL_ICD_VENDORS sh -c "$*"\n'
        )
        agent.chmod(0o755)
        no_drivers = self.site.folder / "no-drivers"
        no_drivers.mkdir(exist_ok=True)
        return [
            *self.enter("head"),
            *("env", f"--chdir={self.site.work}", f"OCL_ICD_VENDORS={no_drivers}"),
            *("mpirun", "--host", ",".join(ADDRESSES), *options),
            *("--mca", "plm_rsh_agent", str(agent), "--mca", "routed", "direct"),
        ]

    def host_of(self, pid):
        network = Path(f"/proc/{pid}/ns/net")
        (host,) = (h for h, p in self.holders.items() if network.samefile(f"/proc/{p}/ns/net"))
        return host

    def test_the_root_ships_the_kernel_its_includes_and_its_inputs(self):
        problem = scaling.write_problem(self.site.work, points=12)
        said = self.tune(problem=problem, under=self.mpirun())
        self.assertIn("head has no device", said)
        self.assert_each_measured_once(12)
        self.assertEqual({row.host for row in self.site.rows()}, {"alpha", "beta"})
        for host in ("alpha", "beta"):
            root = Path(f"/proc/{self.holders[host]}/root")
            self.assertEqual(list((root / self.site.work.relative_to("/")).iterdir()), [])
            self.assertEqual(list((root / self.site.tmp.relative_to("/")).glob("portune-*")), [])

    def test_a_split_job_trades_halos_and_slices_between_hosts(self):
        shutil.copy(BUILD / "tests/ripple.so", self.site.work)
        options = ("--size", "steps=60", "--split", "19,1")
        said = self.assert_ends(self.site.launch("run", "ripple.so", *options, under=self.mpirun()))
        self.assertRegex(said, r"on alpha, node 1\n(.*\n)+.*on beta, node 2\n")
        self.assertIn("from 95,5 to", said)
        self.assertIn("The result matches the reference", said)

    def test_a_plug_ins_sweep_finishes_when_a_host_is_cut_off(self):
        with self.site.fault("hold-20"):
            job = self.site.start(
                "--budget", "40", *SHORT_LEASE, under=self.mpirun(*recovery_options())
            )
            cut_off = self.host_of(self.site.wait_until_held(job))
            run("ip", "link", "set", "dev", cut_off, "down")
        job.wait_to_say("its work goes to others")
        job.wait_to_say("40 ok")
        job.wait_for("all ranks to end", lambda: all(p.rank is None for p in self.site.processes()))
        self.assert_each_measured_once(40)
        self.assertNotIn((20, cut_off), {(row.point, row.host) for row in self.site.rows()})

        # mpirun itself waits for its daemon there, for as long as TCP keeps trying.
        run("ip", "link", "set", "dev", cut_off, "up")
        self.assert_ends(job)


if __name__ == "__main__":
    unittest.main()
