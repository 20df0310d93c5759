# From the checkout: npm pack --pack-destination deploy/kubernetes && docker build -t tabfarm deploy/kubernetes
FROM node:22-slim
COPY tabfarm-*.tgz /tmp/
RUN npm install --global /tmp/tabfarm-*.tgz && npm cache clean --force
USER 1000
ENTRYPOINT ["tabfarm"]
