# Installs and starts the programs that CI needs: from conda-forge where micromamba is at hand, else from Debian.

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

from_debian() {
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# from_conda FOLDER PACKAGE... puts the programs in $work/FOLDER/bin.
from_conda() {
  command -v micromamba >/dev/null && micromamba create -y -q -p "$work/$1" -c conda-forge "${@:2}" >/dev/null
}

# PostgreSQL refuses to run as root.
as_database_user() { if [ "$(id -u)" = 0 ]; then (cd / && runuser -u nobody -- "$@"); else "$@"; fi; }

free_port() { node -e 'const s = net.createServer().listen(0, () => { console.log(String(s.address().port)); s.close() })'; }

start_postgres() {
  if from_conda postgres postgresql; then
    postgres_bin=$work/postgres/bin
  else
    from_debian postgresql
    postgres_bin=$(dirname "$(ls /usr/lib/postgresql/*/bin/initdb | tail -1)")
  fi
  postgres_port=$(free_port)
  mkdir -m 777 "$work/pg"
  as_database_user "$postgres_bin/initdb" -D "$work/pg/data" -U glacis -A trust -E UTF8 --no-sync >/dev/null
  as_database_user "$postgres_bin/pg_ctl" -D "$work/pg/data" -l "$work/pg/log" -w start \
    -o "-p $postgres_port -k $work/pg -c listen_addresses=127.0.0.1 -c max_connections=200"
}

# Debian's, since it keeps no prepared statements. Each test has its own database, so idle connections must go soon.
start_pgbouncer() {
  command -v pgbouncer >/dev/null || from_debian pgbouncer
  pgbouncer_port=$(free_port)
  echo '"glacis" ""' >"$work/pg/users.txt"
  cat >"$work/pg/pgbouncer.ini" <<END
[databases]
* = host=127.0.0.1 port=$postgres_port
[pgbouncer]
pool_mode = transaction
server_idle_timeout = 3
listen_addr = 127.0.0.1
listen_port = $pgbouncer_port
unix_socket_dir =
auth_type = trust
auth_file = $work/pg/users.txt
logfile = $work/pg/pgbouncer.log
pidfile = $work/pg/pgbouncer.pid
END
  as_database_user pgbouncer --daemon --quiet "$work/pg/pgbouncer.ini"
}

stop_postgres() {
  if [ -f "$work/pg/pgbouncer.pid" ]; then kill "$(cat "$work/pg/pgbouncer.pid")"; fi
  if [ -f "$work/pg/data/postmaster.pid" ]; then as_database_user "$postgres_bin/pg_ctl" -D "$work/pg/data" -m immediate stop; fi
}
