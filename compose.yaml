# Glacis on PostgreSQL. Put GLACIS_SECRET and POSTGRES_PASSWORD in .env, each from `openssl rand -hex 32`.
# Every other setting in .env reaches Glacis too.
services:
  glacis:
    build:
      context: .
      args: [HTTPS_PROXY, HTTP_PROXY, NO_PROXY]
    init: true
    restart: unless-stopped
    # Open requests get 20 seconds to finish.
    stop_grace_period: 30s
    ports:
      - 127.0.0.1:8787:8787
    env_file:
      - path: .env
        required: false
    environment:
      # The port above and the image's health check expect these.
      GLACIS_HOST: 0.0.0.0
      GLACIS_PORT: 8787
      GLACIS_DATABASE_URL: ${GLACIS_DATABASE_URL:-postgres://glacis:${POSTGRES_PASSWORD:?is not set}@postgres/glacis}
      GLACIS_SECRET: ${GLACIS_SECRET:?is not set}
      GLACIS_PUBLIC_URL: ${GLACIS_PUBLIC_URL:-http://127.0.0.1:8787}
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: glacis
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?is not set}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, glacis]
      interval: 5s

volumes:
  database:
