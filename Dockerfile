FROM node:24-slim AS build
WORKDIR /source
COPY . .
RUN npm ci --ignore-scripts && npm run build

FROM node:24-slim
COPY --from=build /source/package.json /source/LICENSE /opt/glacis/
COPY --from=build /source/dist /opt/glacis/dist
RUN ln -s /opt/glacis/dist/glacis.js /usr/local/bin/glacis && install -d -o node -g node -m 700 /var/lib/glacis
USER 1000:1000
ENV GLACIS_HOST=0.0.0.0 GLACIS_DATA_DIR=/var/lib/glacis GLACIS_ENV=production
VOLUME /var/lib/glacis
EXPOSE 8787
HEALTHCHECK --start-period=60s CMD ["node", "-e", "fetch('http://127.0.0.1:8787/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["glacis"]
CMD ["serve"]
